"""The compiler's passes, in order."""

from collections.abc import Sequence
from dataclasses import asdict

from fly_core.compiler.circuit import describe
from fly_core.compiler.construction import set_weights
from fly_core.compiler.layout import Labels, Layout
from fly_core.compiler.validation import validate
from fly_core.compiler.weights import Weights
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import Targets, roles


def compile_fly(connectome: Connectome, targets: Sequence[str] = (), *, adapt: bool = False) -> Weights:
    """The model gets a register for each named target of the connectome, and for each of `targets`."""
    lookup = Targets(connectome)
    registers = {name: lookup.members(name) for name in [*lookup.named, *sorted(targets)]}
    readouts = roles(connectome)
    circuit = describe(connectome, list(registers.values()), list(readouts.values()), adapt=adapt)
    validate(circuit)
    layout = Layout(Labels(connectome.ids, tuple(registers), tuple(readouts)), adapt)
    origin = {"rules": [asdict(stage) for stage in connectome.stages], "edits": list(connectome.edits)}
    return Weights(layout, set_weights(circuit, layout), origin)
