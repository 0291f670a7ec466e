"""The time that each way to step takes."""

from dataclasses import dataclass, field

from reports.schema.status import Status, TrueIfPassed


@dataclass(frozen=True)
class Row:
    """One way to step."""

    engine: str
    device: str = "cpu"
    mode: str | None = None  # eager or graphs, on a GPU
    flies: int = 1
    threads: int | None = None  # on a CPU

    @property
    def series(self) -> str:
        return f"{self.engine}, CUDA {self.mode}" if self.mode else f"{self.engine}, CPU"

    def __str__(self) -> str:
        words = self.series
        if self.threads:
            words += ", 1 thread" if self.threads == 1 else f", {self.threads} threads"
        if self.flies > 1:
            words += f", {self.flies} flies"
        return words


@dataclass(frozen=True)
class Timing(TrueIfPassed):
    """The times of one way to step, which are None unless `status` is passed.

    `speedup` is per fly, over Brian2 on one thread in the same run.
    """

    engine: str
    status: Status
    reason: str | None = None
    threads: int | None = None
    steps: int | None = None
    load_seconds: float | None = None
    compile_seconds: float | None = None
    step_seconds: list[float] = field(default_factory=list)
    seconds_per_simulated_second: float | None = None
    speedup: float | None = None
    peak_bytes: int | None = None
    device: str = "cpu"
    mode: str | None = None
    flies: int = 1
    fly_seconds_per_second: float | None = None
    capture_seconds: float | None = None
    launches_per_step: float | None = None
    gpu_operations_per_step: float | None = None
    peak_gpu_bytes: int | None = None

    @property
    def passed(self) -> bool:
        return self.status == Status.PASSED

    @property
    def row(self) -> Row:
        return Row(self.engine, self.device, self.mode, self.flies, self.threads)
