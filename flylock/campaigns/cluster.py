"""Where units run: threads of this process, or the workers of a scheduler. Dask is slow to import, so that is late."""

import logging
from asyncio import AbstractEventLoop
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from fly_core.support import limits
from fly_core.support.devices import usable_cores
from fly_core.support.errors import InputError
from flylock.campaigns.jobs import CampaignError, Job, jobs

CONNECTING_SECONDS = 15
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class ClusterSpec:
    scheduler: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.scheduler is not None:
            raise InputError("--workers is for this machine, and a scheduler has its own; give one of the two")
        if self.workers is not None and self.workers not in range(1, limits.THREADS + 1):
            raise InputError(f"workers must be from 1 to the limit of {limits.THREADS}, not {self.workers}")

    @property
    def local_workers(self) -> int:
        return self.workers or usable_cores()


@contextmanager
def connected(cluster_spec: ClusterSpec, name: str, job: Job) -> Iterator[Any]:
    """A client whose workers, present and to come, each hold the job once."""
    import_module("distributed")  # first, or its defaults would go when our settings are taken back
    import dask

    quiet = {"distributed.worker.profile.enabled": False, "distributed.scheduler.default-task-durations.unit": "100ms"}
    with (
        dask.config.set(quiet),
        (_local if cluster_spec.scheduler is None else _remote)(cluster_spec, name, job) as client,
    ):
        client.loop.asyncio_loop.set_exception_handler(_log_unless_timer)
        yield client


def _log_unless_timer(loop: AbstractEventLoop, context: dict[str, Any]) -> None:
    """Log an error of the event loop, unless it is a timer's that ended just as the loop did.

    Dask leaves the timers of its batched streams running, so such a one is never awaited.
    """
    if not (isinstance(context.get("exception"), TimeoutError) and loop.is_closed()):
        loop.default_exception_handler(context)


@contextmanager
def _local(cluster_spec: ClusterSpec, name: str, job: Job) -> Iterator[Any]:
    """Yield a client of threads in this process.

    The kernels release the GIL, so threads are enough, and they share one connectome. No port takes work from outside.
    """
    from distributed import Client, LocalCluster

    options = {"processes": False, "n_workers": 1, "threads_per_worker": cluster_spec.local_workers, "memory_limit": 0}
    options |= {"silence_logs": logging.CRITICAL}
    status_only = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    with ExitStack() as stack:
        jobs[name] = job
        stack.callback(jobs.pop, name)
        cluster = LocalCluster(**options, scheduler_kwargs=status_only, worker_dashboard_address=f"{LOOPBACK}:0")
        yield stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))


@contextmanager
def _remote(cluster_spec: ClusterSpec, name: str, job: Job) -> Iterator[Any]:
    from distributed import Client
    from distributed.utils import silence_logging_cmgr

    from flylock.campaigns.delivery import Delivery

    try:
        client = Client(cluster_spec.scheduler, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{cluster_spec.scheduler}: no Dask scheduler answers there ({error})") from error
    with silence_logging_cmgr(logging.CRITICAL), client:  # its tracebacks would bury our message
        try:
            client.register_plugin(Delivery(name, job))
        except Exception as error:
            raise CampaignError(f"the scheduler and its workers need this flylock installed ({error!r})") from error
        try:
            yield client
        finally:
            with suppress(Exception):  # a scheduler that has gone holds nothing
                client.sync(client.scheduler.unregister_worker_plugin, name=name, callback_timeout=CONNECTING_SECONDS)
