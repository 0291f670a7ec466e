"""A campaign's finished units, kept in the cache until its outputs are written, so that a second call resumes."""

import hashlib
import io
import json
import platform
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from fly_core.support.cache import cache_optional, make_own_folder, make_way_for_file, read_cached, write_cached
from fly_core.support.progress import Progress
from fly_core.support.storage import make_cache_folder
from flylock.campaigns.cluster import ClusterSpec, connected
from flylock.campaigns.jobs import CampaignError, Job, Result, own_code, run_unit
from flylock.package.versions import versions
from reports.schema.details import CampaignDetails

KEPT_DAYS = 30
UNITS_AHEAD = 2  # for each thread, so that none waits for the client
RESUMING = "; what is finished is kept, and the same command resumes"


class Campaign:
    def __init__(self, folder: Path, cluster_spec: ClusterSpec, progress: Progress) -> None:
        self._folder = folder
        self._cluster_spec = cluster_spec
        self._progress = progress
        # A damaged unit is run again.
        self.finished = {int(path.stem) for path in folder.glob("*.npz") if path.stem.isdecimal() and read_cached(path)}
        self.resumed = len(self.finished)
        self.started = 0

    def __getitem__(self, unit: int) -> Result:
        with np.load(self._folder / f"{unit}.npz") as kept:
            return dict(kept)

    def part(self, unit: int, name: str) -> np.ndarray:
        with np.load(self._folder / f"{unit}.npz") as kept:
            return np.asarray(kept[name])

    def run(self, job: Job, units: int, task: str, enough: Callable[[], bool] = lambda: False) -> None:
        """Runs the units below `units` that are not finished, lowest first. None starts once there is `enough`."""
        if len(self.finished) == units or enough():
            return
        waiting = (unit for unit in range(units) if unit not in self.finished)
        # Another client's campaign gets another name, and a resumed one replaces what it left on the scheduler.
        owner = hashlib.sha256(f"{platform.node()} {self._folder}".encode()).hexdigest()[:12]
        name = f"flylock-{owner}-{self._folder.name}"
        attempt = uuid.uuid4().hex
        arrivals = SimpleQueue[Any]()
        self._progress(
            "starting the workers" if self._cluster_spec.scheduler is None else "reaching the workers", 0, None
        )
        with connected(self._cluster_spec, name, job) as client, _as_campaign_errors():
            running: dict[Any, int] = {}
            threads = 0
            counted_at = -np.inf
            while True:
                if time.monotonic() > counted_at + 1:
                    threads = sum(client.nthreads().values())
                    counted_at = time.monotonic()
                while len(running) < UNITS_AHEAD * max(threads, 1) and not enough():
                    if (unit := next(waiting, None)) is None:
                        break
                    future = client.submit(
                        run_unit, name, unit, own_code(), key=f"unit-{attempt}{unit}", priority=-unit
                    )
                    running[future] = unit
                    self.started += 1
                    future.add_done_callback(arrivals.put)
                if not running:
                    return
                self._progress(task if threads else "waiting for a worker", len(self.finished), units)
                with suppress(Empty):
                    future = arrivals.get(timeout=1)
                    self._keep(running.pop(future), future.result())

    def _keep(self, unit: int, result: dict[str, Any]) -> None:
        archive = io.BytesIO()
        np.savez(archive, **result)
        write_cached(self._folder / f"{unit}.npz", archive.getvalue())  # a zip file may have bytes after its end
        self.finished.add(unit)

    def record(self) -> CampaignDetails:
        workers = self._cluster_spec.local_workers if self._cluster_spec.scheduler is None else None
        return CampaignDetails(
            units=len(self.finished), resumed=self.resumed, scheduler=self._cluster_spec.scheduler, workers=workers
        )


@contextmanager
def open_campaign(identity: object, cluster_spec: ClusterSpec, progress: Progress) -> Iterator[Campaign]:
    with kept_folder(identity, progress) as folder:
        yield Campaign(folder, cluster_spec, progress)


@contextmanager
def kept_folder(identity: object, progress: Progress) -> Iterator[Path]:
    """Yield a campaign's folder, and remove it if the block succeeds.

    `identity` is JSON that covers all that the results depend on. If the cache cannot be written, the folder is a
    temporary one, and the campaign cannot be resumed.
    """
    key = json.dumps([identity, own_code(), versions()], sort_keys=True)
    name = hashlib.sha256(key.encode()).hexdigest()[:32]
    with ExitStack() as held:
        folder = None
        with cache_optional():
            folder = held.enter_context(_locked_folder(make_cache_folder("campaigns") / name, progress))
        if folder is None:
            folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="flylock-")), name)
            folder.mkdir()
        yield folder
        shutil.rmtree(folder)


@contextmanager
def _locked_folder(folder: Path, progress: Progress) -> Iterator[Path]:
    make_way_for_file(folder.with_suffix(".lock"))
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress("waiting for another process that runs the same campaign", 0, 1)
        lock.acquire()
    try:
        make_own_folder(folder)
        write_cached(folder / "last-used", b"")  # which dates the folder, and shows that it takes files
        _remove_abandoned(folder.parent)
        yield folder
    finally:
        lock.release()


def _remove_abandoned(campaigns: Path) -> None:
    for path in campaigns.iterdir():
        with suppress(OSError):
            if path.is_dir() and time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400:
                shutil.rmtree(path)


@contextmanager
def _as_campaign_errors() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise CampaignError(f"several workers died on one unit, perhaps for want of memory{RESUMING}") from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise CampaignError(f"the scheduler is gone{RESUMING}") from error
