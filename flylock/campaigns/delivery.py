"""Brings a job, with its connectome, to each worker of a scheduler once."""

from typing import Any

from distributed import WorkerPlugin

from flylock.campaigns.jobs import Job, jobs


class Delivery(WorkerPlugin):
    """A plugin that hands a job to each worker.

    The scheduler keeps it, so a worker that joins later or is restarted gets it too.
    """

    def __init__(self, name: str, job: Job) -> None:
        self.name = name
        self._job = job

    def setup(self, worker: Any) -> None:
        jobs[self.name] = self._job
        worker.log_event("flylock", {"received": self.name, "worker": worker.address})

    def teardown(self, worker: Any) -> None:
        jobs.pop(self.name, None)
