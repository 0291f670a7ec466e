"""Downloads, against a server on the loopback interface."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import run_flylock

import flylock
from fly_core.connectomes import demo
from fly_core.connectomes.releases import RELEASES
from fly_core.connectomes.sources import find_source
from fly_core.support.storage import cache_folder
from flylock import InputError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((name, self.headers["Range"]))
        if name not in server.files:
            return self.send_error(404)
        body = server.files[name]
        start = int(self.headers["Range"][len("bytes=") : -1]) if self.headers["Range"] and server.resumes else 0
        if start >= len(body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start:][: server.cut_after])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a small connectome, and makes its hashes the published ones."""
    monkeypatch.setenv("FLYLOCK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    demo.write_demo(tmp_path, 300)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {path.name: path.read_bytes() for path in tmp_path.glob("*.feather")}
        server.files |= {
            file.name: file.name.encode() for file in RELEASES["flywire"].files + RELEASES["flywire630"].files
        }
        server.requests, server.resumes, server.cut_after = [], True, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        for name, release in RELEASES.items():
            files = [
                replace(f, url=f"{server.url}/{f.name}", sha256=hashlib.sha256(server.files[f.name]).hexdigest())
                for f in release.files
            ]
            monkeypatch.setitem(RELEASES, name, replace(release, files=tuple(files)))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def visible(release="malecns"):
    return {path.name: path.read_bytes() for path in cache_folder("releases", release).glob("[!.]*")}


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_is_fetched_once(server, release):
    reports = []
    flylock.fetch(release, progress=lambda *report: reports.append(report))
    assert visible(release) == {file.name: server.files[file.name] for file in RELEASES[release].files}
    assert all((name, len(body), len(body)) in reports for name, body in visible(release).items())
    assert find_source(release).published
    flylock.fetch(release)
    assert len(server.requests) == len(RELEASES[release].files)


def test_someone_who_has_the_earlier_annotations_is_told_and_gets_only_the_new_ones(server):
    annotations = flylock.fetch("flywire") / RELEASES["flywire"].files[-1].name
    annotations.write_text("root_id\tcell_sub_class\n1\tsugar/water\n")
    with pytest.raises(InputError, match="flylock fetch flywire"):
        find_source("flywire")
    server.requests.clear()
    flylock.fetch("flywire")
    assert server.requests == [(annotations.name, None)]
    assert annotations.read_bytes() == server.files[annotations.name]


def test_a_fetched_release_runs_by_name(server):
    flylock.fetch("malecns")
    assert flylock.simulate("malecns", ms=20).spikes > 0


@pytest.mark.parametrize("resumes", [True, False])
def test_an_interrupted_download_resumes(server, resumes):
    first = RELEASES["malecns"].files[0].name
    server.cut_after = 100
    with pytest.raises(InputError, match="run the command again"):
        flylock.fetch("malecns")
    assert server.requests == [(first, None), (first, "bytes=100-"), (first, "bytes=200-")]
    assert visible() == {}
    server.cut_after, server.resumes = None, resumes
    flylock.fetch("malecns")
    assert server.requests[3] == (first, "bytes=300-")
    assert visible()[first] == server.files[first]


@pytest.mark.parametrize("left_over", [b"junk", b"junk" * 100_000, None])
def test_a_left_over_piece_is_checked_too(server, left_over):
    first = RELEASES["malecns"].files[0].name
    folder = flylock.fetch("malecns")
    (folder / first).write_bytes(b"damaged")
    (folder / f".{first}.part").write_bytes(left_over or server.files[first])
    flylock.fetch("malecns")
    assert visible()[first] == server.files[first]
    assert not list(folder.glob("*.part"))


def test_wrong_bytes_never_get_the_files_name(server):
    """In a new process the hashes are the true ones, which these files do not have."""
    process = run_flylock("fetch", "malecns", "--mirror", server.url)
    assert process.returncode == 2
    assert "not the published 2177e246" in process.stderr
    assert visible() == {}
    assert not list(cache_folder("releases", "malecns").glob("*.part"))


def test_an_absent_file_or_release_is_named(server):
    server.files.clear()
    with pytest.raises(InputError, match=r"body-annotations.*404"):
        flylock.fetch("malecns")
    with pytest.raises(InputError, match="malecns, flywire"):
        flylock.fetch("mouse")
