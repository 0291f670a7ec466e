"""Delayed recall: one of two cues at the first step, named after the last."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fly_core.circuits.model import Player, Watcher
from fly_core.circuits.models.recall import Recall
from flylock.circuits.design import NO_EDGES, OWN, SHUFFLED, Experiment, Measure, Outcome
from flylock.circuits.unit import Unit, trained_parameters

FROZEN, LSTM, DETACHED = "frozen", "LSTM", "LSTM detached"
CHANNELS, NOISE, STATIC_BITS, DATA_SEED, BATCH = 16, 0.05, 64, 42, 32
TRAINING, VALIDATION, TEST = slice(0, 800), slice(800, 900), slice(900, 1000)
SHORT, LONGER, VALIDATED, TESTED = 10, (25, 50, 100), (10, 50, 100), (10, 50, 100, 200)  # steps in a trial


@dataclass(frozen=True)
class Settings:
    epochs: int = 30  # on the short trials
    longer_epochs: int = 10  # on each longer kind, after those
    batches: int = 25  # in an epoch; 25 hold every training trial
    rate: float = 1e-3


def measures(settings: Settings) -> list[Measure]:
    longer = [Measure(f"steps_{steps}", f"{steps} steps", ".1%") for steps in TESTED[1:]]
    others = [Measure("static", "static", ".1%"), Measure("validation", "validation", ".1%", tabled=False)]
    return [Measure("score", f"{SHORT} steps", ".1%"), *longer, *others]


def cued(cues: np.ndarray, steps: int, random: np.random.Generator) -> np.ndarray:
    """By step, trial and channel. A shorter trial is the start of a longer one."""
    inputs = random.normal(0, NOISE, (steps, len(cues), CHANNELS))
    inputs[0, np.arange(len(cues)), cues] += 1
    return inputs.astype(np.float32)


def tasks() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The answers, the delayed task's inputs, and the static one's."""
    random = np.random.default_rng(DATA_SEED)
    cues = random.integers(2, size=TEST.stop)
    bits = random.random((1, len(cues), STATIC_BITS)) < 0.25 + 0.5 * cues[:, None]
    return cues, cued(cues, TESTED[-1], random), bits.astype(np.float32)


class Lstm(nn.Module):
    """As wide as the circuit's number of parameters allows. Detached, it gives no gradient to any earlier step."""

    def __init__(self, channels: int, parameters: int, detached: bool) -> None:
        super().__init__()
        linear = channels + 2.5
        width = max(1, round((np.sqrt(linear**2 + parameters - 2) - linear) / 2))
        self.lstm, self.readout, self.detached = nn.LSTM(channels, width), nn.Linear(width, 2), detached

    def forward(self, inputs: Tensor) -> Tensor:
        state = None
        if self.detached and len(inputs) > 1:
            with torch.no_grad():
                state = self.lstm(inputs[:-1])[1]
            inputs = inputs[-1:]
        return self.readout.forward(self.lstm(inputs, state)[0][-1])


def new_model(unit: Unit, channels: int) -> nn.Module:
    model: nn.Module = Recall(unit.circuit, channels)
    if unit.condition in (LSTM, DETACHED):
        model = Lstm(channels, trained_parameters(model), unit.condition == DETACHED)
    for parameter in model.parameters(recurse=False):  # the graph's own
        parameter.requires_grad_(unit.condition != FROZEN)
    return model.to(unit.device)


def train(
    unit: Unit, name: str, inputs: np.ndarray, cues: np.ndarray, lengths: list[int]
) -> tuple[nn.Module, list[float]]:
    """An epoch for each of `lengths`. From the last short one on, the epoch with the least validation loss is kept."""
    model, settings = new_model(unit, inputs.shape[2]), unit.settings
    shown, answers = torch.tensor(inputs, device=unit.device), torch.tensor(cues, device=unit.device)
    optimizer = torch.optim.Adam(model.parameters(), settings.rate)
    log: dict[str, Any] = {"accuracies": [], "least": None}
    for epoch, random in unit.rounds(len(lengths), {"model": model, "optimizer": optimizer}, log, name):
        for rows in np.resize(random.permutation(TRAINING.stop), (settings.batches, BATCH)).tolist():
            optimizer.zero_grad()
            functional.cross_entropy(model(shown[: lengths[epoch], rows]), answers[rows]).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
        with torch.no_grad():
            logits = torch.cat([model(shown[:steps, VALIDATION]) for steps in VALIDATED])
        right = answers[VALIDATION].repeat(len(VALIDATED))
        loss = functional.cross_entropy(logits, right).item()
        log["accuracies"].append((logits.argmax(dim=1) == right).float().mean().item())
        if epoch + 1 == settings.epochs or (epoch >= settings.epochs and loss < log["least"]):
            log.update(least=loss, best=copy.deepcopy(model.state_dict()), kept=log["accuracies"][-1])
    model.load_state_dict(log["best"])
    return model, [*log["accuracies"], log["kept"]]


def answers_of(model: nn.Module, watcher: Watcher, device: str) -> Callable[[np.ndarray], np.ndarray]:
    @torch.no_grad()
    def answer(inputs: np.ndarray) -> np.ndarray:
        if not isinstance(model, Recall):
            return np.asarray(model(torch.tensor(inputs, device=device)).argmax(dim=1).cpu().numpy())
        player = Player(model, inputs.shape[1], watcher)
        for shown in inputs:
            player.show(shown)
        return player.choose()

    return answer


def run(unit: Unit) -> Outcome:
    settings, (cues, delayed, static) = unit.settings, tasks()
    lengths = [SHORT] * settings.epochs + np.repeat(LONGER, settings.longer_epochs).tolist()
    model, (*accuracies, kept) = train(unit, "", delayed, cues, lengths)
    answer = answers_of(*unit.checked(model), unit.device)
    answers = {f"steps_{steps}": answer(delayed[:steps, TEST]) for steps in TESTED}
    answers["score"] = answers.pop(f"steps_{SHORT}")
    seeing = train(unit, "static", static, cues, lengths[: settings.epochs])[0]
    answers["static"] = answers_of(*unit.checked(seeing, "static"), unit.device)(static[:, TEST])
    figures = {name: float(np.mean(each == cues[TEST])) for name, each in answers.items()} | {"validation": kept}
    return Outcome(figures, trained_parameters(model), [(float(at), each) for at, each in enumerate(accuracies, 1)])


EXPERIMENT = Experiment(
    run,
    (OWN, SHUFFLED, NO_EDGES, LSTM, DETACHED, FROZEN),
    range(42, 47),
    Settings(),
    Settings(epochs=2, longer_epochs=1, batches=2),
    measures,
    ("epochs", f"right in validation, over {', '.join(map(str, VALIDATED))} steps"),
    (
        f"Each figure is of 100 test trials. No model is trained on {TESTED[-1]} steps.",
        "Frozen is the connectome with only its input map and readout trained.",
    ),
)
