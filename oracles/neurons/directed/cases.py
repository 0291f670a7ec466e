"""The directed cases: each is a folder of plain tables beside this file, with the run that it is meant for."""

from dataclasses import dataclass
from pathlib import Path

from fly_core.connectomes.loading import load
from fly_core.connectomes.sources import find_source
from fly_core.inputs.perturbations import Perturbation
from fly_core.inputs.stimulus import read_stimulus
from oracles.case import Case, Trial


@dataclass(frozen=True)
class DirectedCase:
    """A fixed network and run, with the digest of the spikes that Brian2 gives for it.

    The digest is recorded because Brian2 takes long to build. The tests run Brian2 again.
    """

    name: str
    folder: Path
    trial: Trial
    steps: int
    adapt: bool
    brian2_sha256: str

    def open(self, scratch: Path, device: str) -> Case:
        source = find_source(self.folder)
        stimulus = self.folder / "stimulus.csv"
        connectome = load(source)
        writes = read_stimulus(stimulus, connectome)
        case = Case(
            source, stimulus, connectome, writes, self.steps, scratch, self.adapt, stock_steps=self.steps, device=device
        )
        return case.under(self.trial)


# A spike returns over a self-connection within the refractory period, so only an excited neuron hears it.
# Neurons 1 and 2 are such, with a connection of each sign, and neuron 5 must lose its own.
EVERY_RULE = Path(__file__).with_name("every_rule")
KICKED = Trial(Perturbation.of({1: 400, 2: 0, 3: 400, 4: 400}, [4, 6]), seed=2)
STEPS = 140
CASES = (
    DirectedCase(
        "kicked",
        EVERY_RULE,
        KICKED,
        STEPS,
        adapt=False,
        brian2_sha256="625fd90a4a42b3c0eb5f046df8a86640f36a53386739966c05b69d86ce4e76f1",
    ),
    DirectedCase(
        "kicked and adapting",
        EVERY_RULE,
        KICKED,
        STEPS,
        adapt=True,
        brian2_sha256="21f5a165b0678f95ad1303effe9f167ce8adca10a6034219bed57de3a92f7bc4",
    ),
)
