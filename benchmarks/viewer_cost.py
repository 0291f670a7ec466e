"""What a watching browser costs the loop: python benchmarks/viewer_cost.py CONNECTOME

The loop runs flat out, in turns with a page in Chromium and with nothing but a note that somebody watches.
"""

import shutil
import sys
import time
from statistics import median

from playwright.sync_api import sync_playwright

import flylock

TURNS, SECONDS = 6, 10


def windows_per_second(stage):
    stage.obey('{"reset": true, "pace": 0}')
    time.sleep(1)
    windows, began = stage.show.windows, time.perf_counter()
    time.sleep(SECONDS)
    return (stage.show.windows - windows) / (time.perf_counter() - began)


def main(connectome):
    with flylock.serve(connectome=connectome, port=0) as viewer, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        stage, slowdowns = viewer.stage, []
        for _ in range(TURNS):
            stage.note("nobody", waiting=True)
            alone = windows_per_second(stage)
            stage.leave("nobody")

            page, frames = browser.new_page(viewport={"width": 1366, "height": 768}), []
            page.on("websocket", lambda socket, frames=frames: socket.on("framereceived", lambda _: frames.append(1)))
            page.goto(viewer.url)
            while len(frames) < 8:
                page.wait_for_timeout(200)
            frames.clear()
            watched = windows_per_second(stage)
            page.wait_for_timeout(1)  # in which the frames are counted
            page.close()
            slowdowns.append(alone / watched - 1)
            print(f"{alone:.1f} windows/s alone, {watched:.1f} watched at {len(frames) / (SECONDS + 1):.1f} frames/s")
    print(
        f"A window takes {median(slowdowns):.0%} longer: the median of {', '.join(f'{each:.0%}' for each in slowdowns)}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
