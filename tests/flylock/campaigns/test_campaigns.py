"""Campaigns on Dask: any number of workers, lost workers, a lost client, and resuming."""

import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from distributed import Client
from helpers import eventually, run_python

import flylock
from flylock.campaigns import campaign, cluster, jobs
from flylock.campaigns.trials import Trials

OPTIONS = {"ms": 400, "excite": "type:A", "silence": "type:C", "seed": 2, "trials": 150}
FILES = ("spikes.parquet", "shiu.parquet", "kicks.parquet", "rates.csv", "types.csv", "motor.csv")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


@pytest.fixture
def kept(monkeypatch, tmp_path):
    """Lists the finished units, in a folder of this test's own."""
    monkeypatch.setattr(campaign, "make_cache_folder", lambda name: tmp_path)
    return lambda: sorted(tmp_path.glob("*/[0-9]*.npz"))


def test_the_number_of_workers_changes_no_byte(network):
    runs = [flylock.simulate(network[0], workers=workers, **OPTIONS | {"trials": 12}) for workers in (1, 5)]
    assert contents(runs[0].folder) == contents(runs[1].folder)


def test_a_killed_worker_and_then_a_killed_client_lose_and_double_nothing(network):
    expected = flylock.simulate(network[0], **OPTIONS)  # which also leaves the kernels in the cache
    campaigns = Path(os.environ["FLYLOCK_CACHE"], "campaigns")
    with ExitStack() as stack:

        def start(*command):
            process = subprocess.Popen([sys.executable, "-m", *map(str, command)], stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        start("distributed.cli.dask_scheduler", *local, "--port", 0, "--scheduler-file", "scheduler.json")
        client = stack.enter_context(Client(scheduler_file="scheduler.json", set_as_default=False, timeout=60))
        address = client.scheduler.address
        workers = [start("distributed.cli.dask_worker", address, *local, "--nthreads", 1, "--no-nanny") for _ in "ab"]
        client.wait_for_workers(2, timeout=60)
        options = [word for name, value in OPTIONS.items() for word in (f"--{name}", value)]
        first = start(
            "flylock", "simulate", "--connectome", network[0], *options, "--scheduler", address, "--out", "out"
        )

        name = eventually(lambda: client.get_events("flylock"))[0][1]["received"]
        folder = campaigns / name.rpartition("-")[2]

        def finished():
            return len(list(folder.glob("[0-9]*.npz")))

        eventually(lambda: finished() >= 20, 0.005)
        workers[0].send_signal(signal.SIGKILL)
        so_far = finished()
        eventually(lambda: finished() >= so_far + 20, 0.005)
        first.kill()
        assert (first.wait(), Path("out").exists()) == (-signal.SIGKILL, False)
        before, deliveries = finished(), [event["worker"] for _, event in client.get_events("flylock")]
        assert before < OPTIONS["trials"]
        assert list(Counter(deliveries).values()) == [1, 1]

        resumed = flylock.simulate(network[0], scheduler=address, out="out", **OPTIONS)
        assert client.run(lambda: len(sys.modules["flylock.campaigns.jobs"].jobs)).popitem()[1] == 0
    assert (resumed.record["campaign"]["resumed"], resumed.record["campaign"]["units"]) == (before, OPTIONS["trials"])
    assert contents(resumed.folder) == contents(expected.folder)
    assert not folder.exists()


def test_a_new_process_runs_one_campaign_after_another(network):
    run = f"flylock.simulate({str(network[0])!r}, excite='type:A', trials=2, ms=5)"
    process = run_python("-c", f"import flylock; {run}; {run}")
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.parametrize(("error", "reported"), [(TimeoutError, False), (ValueError, True)])
def test_a_timer_that_ends_with_the_cluster_is_the_only_lost_error_not_reported(caplog, error, reported):
    with cluster.connected(cluster.ClusterSpec(workers=1), "name", None) as client:
        lost = client.loop.asyncio_loop.create_future()
        lost.set_exception(error("lost"))
    del lost
    assert ("never retrieved" in caplog.text) == reported


def test_on_this_machine_nothing_listens_beyond_loopback(network):
    addresses = set()

    def look(*_):
        addresses.update(each.laddr.ip for each in psutil.Process().net_connections() if each.status == "LISTEN")

    flylock.simulate(network[0], progress=look, **OPTIONS | {"trials": 2})
    assert addresses == {"127.0.0.1"}


def interrupted(network, after, **options):
    def progress(task, done, total):
        if task == "trials" and done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        flylock.simulate(network[0], progress=progress, **options)


def test_only_unfinished_and_damaged_trials_run_again(network, kept, monkeypatch):
    options = OPTIONS | {"trials": 12, "ms": 40}
    expected = flylock.simulate(network[0], **options)
    interrupted(network, 5, **options)
    damaged, *whole = kept()
    damaged.write_bytes(damaged.read_bytes().replace(b"<f4", b">f4"))
    ran, run = [], Trials.run
    monkeypatch.setattr(Trials, "run", lambda job, unit: ran.append(unit) or run(job, unit))
    assert contents(flylock.simulate(network[0], **options).folder) == contents(expected.folder)
    assert sorted(ran + [int(path.stem) for path in whole]) == list(range(12))
    assert (len(whole), kept()) == (4, [])


@pytest.mark.parametrize(
    "change", [{"seed": 3}, {"excite": "type:A@151"}, {"silence": "type:D"}, {"adapt": True}, {"ms": 21}, "code"]
)
def test_other_inputs_or_code_resume_nothing(network, kept, monkeypatch, change):
    options = OPTIONS | {"trials": 6, "ms": 20}
    interrupted(network, 2, **options)
    if change == "code":
        for module in (campaign, jobs):
            monkeypatch.setattr(module, "own_code", lambda: "edited")
    assert (
        flylock.simulate(network[0], **options | ({} if change == "code" else change)).record["campaign"]["resumed"]
        == 0
    )
    assert kept()


def test_a_worker_with_other_code_is_refused(flylock_, kept, monkeypatch):
    monkeypatch.setattr(campaign, "own_code", lambda: "edited")
    status, text = flylock_("simulate", "--excite", "type:A")
    assert (status, "other flylock code" in text, kept()) == (3, True, [])


def test_a_scheduler_that_is_not_there_is_named(flylock_, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        status, text = flylock_("simulate", "--excite", "type:A", "--scheduler", address)
    assert (status, f"{address}: no Dask scheduler" in text) == (2, True)
