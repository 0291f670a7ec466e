"""Reading the viewer's frames, and serving a folder as any static web server would."""

import gzip
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np


def decoded(data):
    """Each frame's facts, with its spikes by neuron."""
    frames = []
    while data:
        text, words = np.frombuffer(data, "<u4", 2).tolist()
        gaps, counts = np.divmod(np.frombuffer(data, "<u4", words, 8 + text), 16)
        frames.append(
            json.loads(data[8 : 8 + text]) | {"fired": dict(zip(gaps.cumsum().tolist(), counts, strict=True))}
        )
        data = data[8 + text + 4 * words :]
    return frames


def recorded(folder):
    frames = [
        each for path in sorted(Path(folder).glob("frames-*")) for each in decoded(gzip.decompress(path.read_bytes()))
    ]
    assert json.loads(Path(folder, "scene.json").read_text())["frames"] == len(frames)
    return frames


@contextmanager
def static_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
