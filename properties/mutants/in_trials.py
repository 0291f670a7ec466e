"""Faults in excitation, silencing and the run on the active neurons alone."""

from properties.mutants.networks import EXCITED
from properties.mutants.planting import Mutant, constant, in_the_gpu_kernels, rewritten

CONSTRUCTION, ENGINES = "fly_core.compiler.construction", "fly_core.engines"

PLANTS = {
    "compiler": {
        "a kick 0.01% strong": constant("fly_core.dynamics.KICK_MV", 68.75 * 1.0001),
        "a kick read a step late": rewritten(f"{CONSTRUCTION}:_excite", "(PHASES) - 1)", "(PHASES) - 2)"),
        "an excited neuron deaf for 22 steps": rewritten(
            f"{CONSTRUCTION}:_ring", 'deaf[layout.labels.excited] = channels["fired"]', "pass"
        ),
    },
    "loaders": {
        "every trial gets the same kicks": rewritten(
            "fly_core.inputs.kicks:draw_kicks", 'check_counter("trial", trial)', "0"
        ),
        "one silenced neuron still delivers": rewritten(
            "fly_core.connectomes.connectome:without_rows", "kept[rows] =", "kept[rows[1:]] ="
        ),
    },
    "engines": {
        "a restore loses the waiting kicks": rewritten(
            f"{ENGINES}.fused.engine:CircuitEngine.restore", "(state.kicks)", "(0 * state.kicks)"
        ),
        "the layers skip their KICK tokens": rewritten(
            f"{ENGINES}.stock.engine:StockBatch._plan_kicks", "= True", "= False"
        ),
        "trials forget the silencing": rewritten(
            f"{ENGINES}.active.neurons:ActiveNeurons.perturb", "= silenced, None", "= silenced[:0], None"
        ),
        "a neuron near its threshold is not stepped": constant(f"{ENGINES}.active.neurons.TOO_NEAR", 30),
    },
    "references": {"float64's kick 0.01% weak": constant("references.neurons.float64.KICK_MV", 68.75 * 0.9999)},
    "cuda": {
        "the GPU loses an excited neuron's earlier spikes": in_the_gpu_kernels("age in range(span)", "age in range(1)")
    },
}
MUTANTS = [
    Mutant(area, name, plant, network=EXCITED) for area, plants in PLANTS.items() for name, plant in plants.items()
]
