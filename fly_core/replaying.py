"""What a process that has nothing but a checkpoint and a stream makes of them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fly_core.engines.batch import Member
from fly_core.engines.engine import Engine, Recording, concatenate, play
from fly_core.engines.fused.engine import FusedEngine
from fly_core.engines.state import State
from fly_core.inputs.stimulus import Write
from fly_core.model.registration import register_with_transformers


def recording_sha256(recording: Recording) -> str:
    spikes = np.stack([recording.spike_steps, recording.spike_neurons], dtype=np.int64)
    return hashlib.sha256(spikes.tobytes() + recording.readouts.tobytes()).hexdigest()


def digests(engine: Engine, writes: Sequence[Write], until: int) -> dict[str, str]:
    found = {}
    for recording in play(engine, writes, until, 1):
        step = recording.first_step
        found[f"logits at step {step}"] = hashlib.sha256(engine.spike_logits().tobytes()).hexdigest()
        found[f"spikes and readouts at step {step}"] = recording_sha256(recording)
        found[f"state after step {step}"] = engine.snapshot().digest()
    return found


def replay_checkpoint(checkpoint: str, folder: str) -> dict[str, str]:
    """On the CPU. It loads the model the way a user of transformers does."""
    register_with_transformers()
    from transformers import AutoModelForCausalLM

    from fly_core.engines.stock.engine import StockBatch

    model, stream = (
        AutoModelForCausalLM.from_pretrained(checkpoint),
        json.loads(Path(folder, "stream.json").read_text()),
    )
    weights, writes = model.export_weights(), [Write(*write) for write in stream["writes"]]
    start, found = State.load(Path(folder, "start.safetensors")), {"weights": weights.digest()}
    if start.labels != weights.layout.labels.digest:
        return found
    fused, layers = FusedEngine(weights), Member(StockBatch(weights, 1, model=model))
    whole = concatenate(list(play(fused, writes, stream["steps"])))
    layers.restore(start)
    found["fused's spikes and readouts"] = recording_sha256(whole)
    return found | {"fused's final state": fused.snapshot().digest(), **digests(layers, writes, stream["layers_until"])}
