"""Faults in the rate circuits. Each is tried on the experiment that it is listed with."""

from properties.mutants.planting import Mutant, constant, rewritten

AREA, RATES, CUTS = "circuits", "fly_core.circuits", "fly_core.circuits.cuts"

OF_ARITHMETIC = {
    "a leak 0.1% off": ("cartpole", rewritten(f"{RATES}.models.cartpole:Cartpole.dynamics", "a=0.5", "a=0.5005")),
    "a step too few": ("cartpole", rewritten(f"{RATES}.models.cartpole:Cartpole.dynamics", "steps=4", "steps=3")),
    "drift of the wrong sign": ("cartpole", rewritten(f"{RATES}.models.cartpole:Cartpole.drive", "-g3", "g3")),
    "senses not clipped": ("cartpole", rewritten(f"{RATES}.models.cartpole:Cartpole.drive", ".clamp(-1, 1)", "")),
    "left and right exchanged": (
        "cartpole",
        rewritten(f"{RATES}.models.cartpole:Cartpole.read", "self.steering", "self.steering.flip(1)"),
    ),
    "the worst action taken": ("cartpole", rewritten(f"{RATES}.model:Player.choose", "argmax", "argmin")),
    "a start that is not at rest": (
        "cartpole",
        rewritten(f"{RATES}.model:CircuitModel.at_rest", "return ", "return 1e-4 + "),
    ),
    "a NaN": ("cartpole", rewritten(f"{RATES}.engine:Dynamics.step", "self.k * m", "self.k * m * m / m")),
    "the matrix transposed": (
        "xox",
        rewritten(f"{RATES}.engine:Wires.forward", "self.starts, self.pre", "self.back_starts, self.back_rows"),
    ),
    "one connection lost": (
        "xox",
        rewritten(f"{RATES}.engine:_gathered", "=weights,", "=weights * (torch.arange(len(rows)) != 77),"),
    ),
    "half precision": ("xox", rewritten(f"{RATES}.engine:_gathered", "x.contiguous()", "x.half().float()")),
    "mine and theirs exchanged": (
        "xox",
        rewritten(f"{RATES}.models.xox:Senses.forward", "MINE, THEIRS", "THEIRS, MINE"),
    ),
    "taken squares allowed": ("xox", rewritten(f"{RATES}.models.xox:Xox.read", "-torch.inf", "-1e9")),
    "a self term 0.1% off": ("recall", rewritten(f"{RATES}.models.recall:Recall.dynamics", "s=0.95", "s=0.951")),
    "passes not rectified": ("recall", rewritten(f"{RATES}.engine:Dynamics.step", "torch.relu", "")),
    "rates not clipped": (
        "platformer",
        rewritten(f"{RATES}.models.platformer:Platformer.dynamics", "clamp(0, 1)", "relu()"),
    ),
    "a retina that ignores blue": (
        "platformer",
        rewritten(f"{RATES}.models.platformer:Gamer.look", "(frames,", "(frames * np.uint8([1, 1, 0]),"),
    ),
    "the last action forgotten": (
        "platformer",
        rewritten(f"{RATES}.models.platformer:Gamer.observe", "last])", "0 * last])"),
    ),
    "features clipped at 5": ("platformer", constant(f"{RATES}.models.platformer.CLIP", 5.0)),
    "parameters lost in saving": (
        "xox",
        rewritten(f"{RATES}.files:save_circuit", "each.detach()", "each.detach().mul('bias' not in name)"),
    ),
    "gains changed in loading": (
        "cartpole",
        rewritten(f"{RATES}.files:load_circuit", "torch.tensor(each)", "torch.tensor(each * (1 + (name == 'gains')))"),
    ),
    "float64's gain 0.1% off": ("platformer", constant("references.circuits.models.Platformer.k", 0.5005)),
}
OF_WIRING = {
    "shares halved": ("cartpole", rewritten(f"{CUTS}.circuit:cut_out", "weights /= wiring", "weights /= 2 * wiring")),
    "the receiver's sign taken": (
        "recall",
        rewritten(f"{CUTS}.circuit:cut_out", "signs[kept][among.row]", "signs[kept][among.col]"),
    ),
    "a hub too few": ("recall", constant(f"{CUTS}.rules.HUBS", 149)),
    "weak paths left out": ("cartpole", constant(f"{CUTS}.rules.PATH_SYNAPSES", 6)),
    "inhibition only tripled": ("platformer", rewritten(f"{CUTS}.circuit:cut_out", "*= 4", "*= 3")),
    "an eye a column short": ("platformer", constant(f"{CUTS}.columns.CENTRAL_COLUMNS", 99)),
    "a readout on the inputs": ("xox", rewritten(f"{RATES}.models.xox:Xox.connect", "[inputs] = -1", "[inputs] += 1")),
    "a shuffle that hardly shuffles": (
        "recall",
        rewritten("fly_core.connectomes.shuffling:swapped", "SWAPS * size", "size // 20"),
    ),
    "a shuffle that moves weights": (
        "recall",
        rewritten(f"{CUTS}.circuit:Circuit.shuffled", "self.weights[order]", "self.weights"),
    ),
    "an edge left in the control without": (
        "cartpole",
        rewritten(
            f"{CUTS}.circuit:Circuit.without_edges",
            "[:0], self.post[:0], self.weights[:0]",
            "[:1], self.post[:1], self.weights[:1]",
        ),
    ),
}
MUTANTS = [
    Mutant(AREA, name, plant, network=experiment, aimed_at=check)
    for check, faults in (("lockstep", OF_ARITHMETIC), ("wiring", OF_WIRING))
    for name, (experiment, plant) in faults.items()
]
