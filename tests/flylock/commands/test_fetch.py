"""Downloads, against a server on the loopback interface."""

import pytest
from helpers import run_flylock

import flylock
from fly_core.connectomes.releases import RELEASES
from fly_core.connectomes.sources import find_source
from fly_core.support.storage import cache_folder
from flylock import InputError


def visible(release="malecns"):
    return {path.name: path.read_bytes() for path in cache_folder("releases", release).glob("[!.]*")}


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_is_fetched_once(release_server, release):
    reports = []
    flylock.fetch(release, progress=lambda *report: reports.append(report))
    assert visible(release) == {file.name: release_server.files[file.name] for file in RELEASES[release].files}
    assert all((name, len(body), len(body)) in reports for name, body in visible(release).items())
    assert find_source(release).published
    flylock.fetch(release)
    assert len(release_server.requests) == len(RELEASES[release].files)


def test_someone_who_has_the_earlier_annotations_is_told_and_gets_only_the_new_ones(release_server):
    annotations = flylock.fetch("flywire") / RELEASES["flywire"].files[-1].name
    annotations.write_text("root_id\tcell_sub_class\n1\tsugar/water\n")
    with pytest.raises(InputError, match="flylock fetch flywire"):
        find_source("flywire")
    release_server.requests.clear()
    flylock.fetch("flywire")
    assert release_server.requests == [(annotations.name, None)]
    assert annotations.read_bytes() == release_server.files[annotations.name]


def test_a_fetched_release_runs_by_name(release_server):
    flylock.fetch("malecns")
    assert flylock.simulate("malecns", ms=20).spikes > 0


@pytest.mark.parametrize("resumes", [True, False])
def test_an_interrupted_download_resumes(release_server, resumes):
    first = RELEASES["malecns"].files[0].name
    release_server.cut_after = 100
    with pytest.raises(InputError, match="run the command again"):
        flylock.fetch("malecns")
    assert release_server.requests == [(first, None), (first, "bytes=100-"), (first, "bytes=200-")]
    assert visible() == {}
    release_server.cut_after, release_server.resumes = None, resumes
    flylock.fetch("malecns")
    assert release_server.requests[3] == (first, "bytes=300-")
    assert visible()[first] == release_server.files[first]


@pytest.mark.parametrize("left_over", [b"junk", b"junk" * 100_000, None])
def test_a_left_over_piece_is_checked_too(release_server, left_over):
    first = RELEASES["malecns"].files[0].name
    folder = flylock.fetch("malecns")
    (folder / first).write_bytes(b"damaged")
    (folder / f".{first}.part").write_bytes(left_over or release_server.files[first])
    flylock.fetch("malecns")
    assert visible()[first] == release_server.files[first]
    assert not list(folder.glob("*.part"))


def test_wrong_bytes_never_get_the_files_name(release_server):
    """In a new process the hashes are the true ones, which these files do not have."""
    process = run_flylock("fetch", "malecns", "--mirror", release_server.url)
    assert process.returncode == 2
    assert "not the published 2177e246" in process.stderr
    assert visible() == {}
    assert not list(cache_folder("releases", "malecns").glob("*.part"))


def test_an_absent_file_or_release_is_named(release_server):
    release_server.files.clear()
    with pytest.raises(InputError, match=r"body-annotations.*404"):
        flylock.fetch("malecns")
    with pytest.raises(InputError, match="malecns, flywire"):
        flylock.fetch("mouse")
