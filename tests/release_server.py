"""A server of releases on the loopback interface."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fly_core.connectomes import demo
from fly_core.connectomes.releases import RELEASES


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
def release_server(tmp_path, monkeypatch):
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
