"""A fruit fly's nervous system in stock Qwen3.5 layers, verified spike by spike. docs/api.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flylock.package.siblings import own_packages_first

with own_packages_first():
    from fly_core.checkpoint.files import load_checkpoint, save_checkpoint
    from fly_core.compiler.weights import Weights
    from fly_core.engines.batch import Batch
    from fly_core.engines.choice import new_batch, new_engine
    from fly_core.engines.engine import Engine, Recording
    from fly_core.engines.fused.engine import FusedEngine
    from fly_core.engines.state import State
    from fly_core.inputs.kicks import Kicks, draw_kicks
    from fly_core.inputs.stimulus import Stimulus, Write
    from fly_core.model.registration import register_with_transformers
    from fly_core.support.errors import DeviceError, InexactDeviceError, InputError, NoBodyError, WeightsError
    from fly_core.support.progress import Progress
    from fly_core.world.body.body import Body
    from fly_core.world.body.motor import Efforts
    from fly_core.world.calibration.record import Calibration
    from fly_core.world.loop.loop import Decision, Held, Loop, Window
    from fly_core.world.pilots.hosted import HostPilot
    from fly_core.world.pilots.scripted import ScriptedPilot
    from flylock.campaigns.jobs import CampaignError
    from flylock.circuits.design import CIRCUITS
    from flylock.commands.audit import audit
    from flylock.commands.bench import Benchmark, bench
    from flylock.commands.build import build
    from flylock.commands.calibrate import calibrate
    from flylock.commands.circuit import CircuitRun, circuit
    from flylock.commands.experiment import EXPERIMENTS, experiment
    from flylock.commands.experiment_text import experiment_text
    from flylock.commands.fetch import fetch
    from flylock.commands.judge import judge
    from flylock.commands.mutate import mutate
    from flylock.commands.record import record
    from flylock.commands.report import diff_reports, sign_report, verify_report
    from flylock.commands.serve import Viewer, serve
    from flylock.commands.simulate import simulate, simulate_batch
    from flylock.commands.soak import soak
    from flylock.commands.sweep import sweep
    from flylock.commands.train_pilot import train_pilot
    from flylock.commands.trials import CONDITIONS, trials
    from flylock.commands.verify import CHECK_NAMES, replay, verify
    from flylock.package.testing import ENGINE_PROPERTIES, SIMULATOR_PROPERTIES, assert_property
    from flylock.package.versions import __version__
    from flylock.runs.engines import ENGINES
    from flylock.runs.inputs import compile_fly
    from flylock.runs.simulation import Simulation
    from flylock.studies.study import Study
    from flylock.tasks.tasks import TASKS
    from flylock.viewer.circuits.exporting import export_circuit
    from flylock.viewer.recording import Recorded
    from references.neurons.brian2_run import Brian2Error
    from reports.render.diffs import Change
    from reports.schema.results import CheckResult, Failure, Status, Verification
    from reports.schema.timings import Timing
    from reports.signing.gate import Acceptance

register_with_transformers()

if TYPE_CHECKING:
    from fly_core.circuits.files import load_circuit
    from fly_core.engines.merged import Answer, MergedEngine
    from fly_core.engines.stock.engine import StockEngine
    from fly_core.hosts.memory import HostState
    from fly_core.model.causal_lm import FlyForCausalLM
    from fly_core.model.merged import MergedForCausalLM

# These need PyTorch and transformers, which take seconds to import.
_ON_DEMAND = {
    "Answer": "fly_core.engines.merged",
    "FlyForCausalLM": "fly_core.model.causal_lm",
    "HostState": "fly_core.hosts.memory",
    "MergedEngine": "fly_core.engines.merged",
    "MergedForCausalLM": "fly_core.model.merged",
    "StockEngine": "fly_core.engines.stock.engine",
    "load_circuit": "fly_core.circuits.files",
}

__all__ = [
    "CHECK_NAMES",
    "CIRCUITS",
    "CONDITIONS",
    "ENGINES",
    "ENGINE_PROPERTIES",
    "EXPERIMENTS",
    "SIMULATOR_PROPERTIES",
    "TASKS",
    "Acceptance",
    "Answer",
    "Batch",
    "Benchmark",
    "Body",
    "Brian2Error",
    "Calibration",
    "CampaignError",
    "Change",
    "CheckResult",
    "CircuitRun",
    "Decision",
    "DeviceError",
    "Efforts",
    "Engine",
    "Failure",
    "FlyForCausalLM",
    "FusedEngine",
    "Held",
    "HostPilot",
    "HostState",
    "InexactDeviceError",
    "InputError",
    "Kicks",
    "Loop",
    "MergedEngine",
    "MergedForCausalLM",
    "NoBodyError",
    "Progress",
    "Recorded",
    "Recording",
    "ScriptedPilot",
    "Simulation",
    "State",
    "Status",
    "Stimulus",
    "StockEngine",
    "Study",
    "Timing",
    "Verification",
    "Viewer",
    "Weights",
    "WeightsError",
    "Window",
    "Write",
    "__version__",
    "assert_property",
    "audit",
    "bench",
    "build",
    "calibrate",
    "circuit",
    "compile_fly",
    "diff_reports",
    "draw_kicks",
    "experiment",
    "experiment_text",
    "export_circuit",
    "fetch",
    "judge",
    "load_checkpoint",
    "load_circuit",
    "mutate",
    "new_batch",
    "new_engine",
    "record",
    "replay",
    "save_checkpoint",
    "serve",
    "sign_report",
    "simulate",
    "simulate_batch",
    "soak",
    "sweep",
    "train_pilot",
    "trials",
    "verify",
    "verify_report",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'flylock' has no attribute {name!r}")
    return getattr(import_module(_ON_DEMAND[name]), name)
