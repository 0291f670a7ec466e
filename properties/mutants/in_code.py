"""Faults in constants and in functions' source."""

from properties.mutants.planting import Mutant, Plant, constant, in_the_gpu_kernels, in_the_kernel, rewritten

CONSTRUCTION, FUSED, LOADERS = "fly_core.compiler.construction", "fly_core.engines.fused", "fly_core.connectomes"
ENGINE, FLOAT64, CUDA = f"{FUSED}.engine:FusedEngine", "references.neurons.float64", "fly_core.engines.cuda"

COMPILER = {
    "a synapse 0.01% strong": constant("fly_core.dynamics.SYNAPSE_MV", 0.275 * 1.0001),
    "the membrane's time constant 0.01% long": constant("fly_core.dynamics.MEMBRANE_TAU_MS", 20.002),
    "the readout's time constant 0.03% long": constant("fly_core.dynamics.READOUT_TAU_MS", 30.01),
    "adaptation 0.06% weak": constant("fly_core.dynamics.ADAPTATION_MV", 15.99),
    "the threshold 0.1 mV high": constant("fly_core.dynamics.THRESHOLD_MV", 7.1),
    "the ring read one slot early": constant(f"{CONSTRUCTION}.LOOK_BACK", 18),
    "refractory neurons' input not removed": rewritten(
        f"{CONSTRUCTION}:_ring", 'shape.mlp["mute"]] = -1', 'shape.mlp["mute"]] = 0'
    ),
    "the head decodes the wrong TICK": rewritten(f"{CONSTRUCTION}:_head", '"TICK"], -1)', '"TICK"], -2)'),
}
ENGINES = {
    "the kernel frees a neuron a step early": in_the_kernel("splat(offset + 1) > wait", "splat(offset + 2) > wait"),
    "the kernel's floor twice as high": constant(f"{FUSED}.engine.FLOOR", 2.0**-25),
    "a write adds to the old level": rewritten(
        f"{ENGINE}._write", "(np.float32(level) - self._levels[register])", "np.float32(level)"
    ),
    "a write made a step late": rewritten(
        "fly_core.engines.engine:end_at_a_write", "write.step + 1", "min(write.step + 2, end)"
    ),
    "one thread's spikes not recorded": rewritten(
        f"{ENGINE}._advance", "helper.result()[1] for", "0 * helper.result()[1] for"
    ),
    "a restore loses the oldest spikes under way": rewritten(
        f"{FUSED}.forms:travelling_spikes", "= _aged(state)", "= _aged(state); ages = ages + (ages == LOOK_BACK - 1)"
    ),
    "a restore loses the readout's recent spikes": rewritten(
        f"{FUSED}.readout:Readout.__init__", "& 1 << phase", "& 1 << 31"
    ),
    "the flies of a batch share their state": rewritten(
        f"{ENGINE}.twin", "twin._set_up()", "twin._set_up(); twin._cells = self._cells"
    ),
    "advance() stops on a whole block": rewritten(
        "fly_core.engines.engine:Engine.advance", "check_steps(steps)", "check_steps(steps) - (steps % 19 == 1 < steps)"
    ),
    "the layers drop a level's fraction": rewritten(
        "fly_core.engines.stock.engine:StockBatch._insert", "write[1] % 1", "0.0"
    ),
    "the layers skip their SPIKE tokens": rewritten(
        "fly_core.engines.stock.engine:StockBatch._step_on_the_cpu", "fired.any()", "fired.all()"
    ),
}
CHECKPOINTS = {
    "counts saved with too few bits": rewritten(
        "fly_core.checkpoint.files:_serialized",
        "array.astype(kind, copy=False)",
        "(array.view(np.int32) & ~(2**19 - 1) if kind is np.float32 else array.astype(kind)).view(kind)",
    ),
    "a tensor left out when saving": rewritten(
        "fly_core.checkpoint.files:_serialized", "arrays.items()", 'arrays.items() if "dt_bias" not in name'
    ),
    "the wrong hash saved": rewritten(
        "fly_core.checkpoint.files:write_checkpoint", "file_sha256(stage / name)", "file_sha256(stage / name)[::-1]"
    ),
}
PLAIN_LOADER = {
    "glutamate excites": rewritten(f"{LOADERS}.transmitters:signs", "= -1", '= 1 if "glutamate" in words else -1'),
    "gains dealt in another order": constant(f"{LOADERS}.groups.GAIN_SIXTEENTHS", (16, 15, 17, 18, 14, 19, 13)),
    "pre and post swapped": rewritten(f"{LOADERS}.edges:read_edges", "(pre, post)), shape", "(post, pre)), shape"),
    "the table's last row lost": rewritten(f"{LOADERS}.edges:_drain", "return whole", "return whole[:-1]"),
    "the stimulus read a step late": rewritten(
        "fly_core.inputs.stimulus:_step", "return round(steps)", "return round(steps) + 1"
    ),
    "neurons' sides left in the file's order": rewritten(
        f"{LOADERS}.neurons:in_id_order",
        "return batch, ids",
        'batch.columns["side"] = batch.columns["side"].take(np.argsort(order)); return batch, ids',
    ),
    "the cache loses the signs": rewritten(f"{LOADERS}.loading:restore", 'stored["data"]', 'abs(stored["data"])'),
}
RELEASE_LOADER = {
    "self-connections kept": rewritten(f"{LOADERS}.malecns:edited", "senders == counts.indices", "senders < 0"),
    "connections between Kenyon cells kept": rewritten(f"{LOADERS}.malecns:edited", '"Kenyon_Cell"', '"Kenyon cell"'),
    "gap junctions onto the other side": rewritten(
        f"{LOADERS}.malecns:edited", "sides == sides[fiber]", "sides != sides[fiber]"
    ),
    "the scale left out": constant(f"{LOADERS}.malecns.SCALE", 1.0),
    "an edit made but not listed": rewritten(f"{LOADERS}.malecns:edited", "*connectome.edits", "*connectome.edits[1:]"),
    "left and right swapped": constant(f"{LOADERS}.groups.SIDE_NAMES", {"left": "R", "right": "L"}),
}
REFERENCES = {
    "float64's delay a step short": constant(f"{FLOAT64}.DELAY", 17),
    "float64's refractory period a step long": constant(f"{FLOAT64}.REFRACTORY", 23),
    "float64 does not reset g": rewritten(
        f"{FLOAT64}:Float64.finish", "self.u[fired] = self.g[fired] = 0", "self.u[fired] = 0"
    ),
    "the references' gains ignore sides": rewritten("references.readers.groups:Groups.gains", 'in ("L", "R")', "in ()"),
    "the blueprint's floor twice as high": constant("references.blueprints.blueprint.FLOOR", 2.0**-25),
    "Brian2's stimulus a step late": rewritten(
        "references.neurons.brian2_run:_switches", "len(sources)), step))", "len(sources)), step + 1))"
    ),
}
ON_CUDA = {
    "the GPU's leak rounded once, not twice": in_the_gpu_kernels(
        "(arrived * lift - state)",
        "(arrived.to(tl.float64) * lift.to(tl.float64) - state.to(tl.float64)).to(tl.float32)",
    ),
    "the GPU drops the last connection of a row": in_the_gpu_kernels("entry < end", "entry < end - 1"),
    "the GPU makes a write a step late": rewritten(
        f"{CUDA}.schedule:Schedule.order", "write.step - origin", "write.step - origin + 1"
    ),
    "a restore on the GPU loses the spikes under way": rewritten(
        f"{CUDA}.batch:CudaBatch._restore", "fill_(len(spikes))", "fill_(0)"
    ),
    "the layers' graph skips the SPIKE tokens": rewritten(
        "fly_core.engines.stock.decoder:Decoder.step", "self.read_spikes()", "pass"
    ),
}


def _in(area: str, plants: dict[str, Plant], network: str = "plain") -> list[Mutant]:
    return [Mutant(area, name, plant, network=network) for name, plant in plants.items()]


MUTANTS = [
    *_in("compiler", COMPILER),
    *_in("engines", ENGINES),
    *_in("checkpoint", CHECKPOINTS),
    *_in("loaders", PLAIN_LOADER),
    *_in("loaders", RELEASE_LOADER, "demo"),
    *_in("references", REFERENCES),
    *_in("cuda", ON_CUDA),
]
