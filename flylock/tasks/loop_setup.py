"""From a user's options to a merged engine with a body, for the commands that run the loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fly_core.checkpoint.files import read_config, weights_sha256
from fly_core.compiler.weights import Weights
from fly_core.inputs.tables import check_file
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from fly_core.world.calibration.file import CALIBRATION, write_calibration
from fly_core.world.calibration.pools import require_types
from fly_core.world.calibration.record import Calibration, HostFit
from fly_core.world.loop.loop import Loop
from flylock.options.shared import DEFAULT_MS, Embodied
from flylock.runs.checkpoints import require_its_source
from flylock.runs.request import Request
from flylock.tasks.bodies import Calibrator
from oracles.case import Case
from reports.schema.inputs import HostInput, RunInputs, WeightsInput

if TYPE_CHECKING:
    from fly_core.engines.merged import MergedEngine


@dataclass(frozen=True)
class LoopSetup:
    case: Case
    weights: Weights
    engine: "MergedEngine"
    loop: Loop
    calibration: Calibration
    fit: HostFit
    record: RunInputs


@dataclass(frozen=True)
class LoopRequest:
    """A request, with what the closed loop needs besides."""

    request: Request
    calibration: str | Path | None
    host_dtype: str

    @classmethod
    def of(cls, options: Embodied, calibration: str | Path | None = None) -> "LoopRequest":
        request = replace(Request.of(options), ms=DEFAULT_MS)  # the tour only chooses the registers
        is_merged = bool(request.model and read_config(request.model)["host"])
        if is_merged and options.host is not None:
            raise InputError(f"{options.model}: is merged with a host already; leave --host out")
        if not is_merged:
            request = request.with_host(options.host)
        if calibration is not None:
            check_file(Path(calibration).expanduser())
        if options.host_dtype != "float32":
            from fly_core.hosts.reader import check_dtype

            check_dtype(options.host_dtype)
        return cls(request, calibration, options.host_dtype)

    @contextmanager
    def open_fly(
        self, progress: Progress | None, *, afresh: bool = False
    ) -> Iterator[tuple[Case, Calibrator, RunInputs]]:
        """Yield the case, its calibrator and the record of its inputs. Nothing is calibrated yet."""
        with self.request.open(progress, cached=not afresh) as case:
            if case.model and (afresh or self.calibration is not None or not case.weights.calibration):
                require_its_source(case)  # otherwise its calibration says which wiring it is
            record = self.request.fly_record(case)
            yield (
                case,
                Calibrator(case.device, case.threads, self.host_dtype, case.progress, self.calibration, afresh),
                record,
            )

    @contextmanager
    def open(self, progress: Progress | None, *, afresh: bool = False) -> Iterator[LoopSetup]:
        with self.open_fly(progress, afresh=afresh) as opened:
            yield set_up_loop(*opened)


def set_up_loop(case: Case, calibrator: Calibrator, record: RunInputs) -> LoopSetup:
    """Calibrate the fly, merge it with its host, and start the loop. The calibration joins the run's outputs."""
    require_types(case.connectome)
    from fly_core.engines.merged import MergedEngine

    weights = calibrator.embodied(case.weights, case.connectome, case.host() if case.host else None)
    assert weights.host and weights.calibration and weights.calibration.host
    write_calibration(calibration := weights.calibration, case.evidence / CALIBRATION)
    case.progress("loading the host", 0, None)
    engine = MergedEngine(weights, device=case.device, dtype=calibrator.dtype, threads=case.threads)
    record = replace(
        record,
        host=HostInput.read(weights.host.origin),
        host_dtype=calibrator.dtype,
        weights=WeightsInput(sha256=weights_sha256(weights)),
    )
    return LoopSetup(case, weights, engine, Loop(engine, calibration), calibration, weights.calibration.host, record)
