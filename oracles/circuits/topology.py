"""`wiring` for rate circuits: after training, each saved circuit is still the source's cut, or its stated control."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from oracles.circuits.shuffles import Shuffles
from references.circuits.cuts import Cut
from references.circuits.saved import Saved
from reports.render.text import counted
from reports.schema.entries import Figures, optional
from reports.schema.results import CheckResult, Status

NAME = "wiring"
OWN, SHUFFLED, NO_EDGES = "own", "shuffled", "no edges"


class TopologyFigures(Figures):
    circuits: dict[str, int]  # by the wiring that they should have
    connections: int
    most_in_place_after_shuffling: float | None  # a share of the connections
    findings: list[str] | None = optional()  # the first ones


class _Audit:
    """Compares a run's circuits with the source's cut. They must all have the neurons of the first."""

    def __init__(self, cut: Cut, first: Saved) -> None:
        self._cut = cut
        self._first = first
        self._copies = first.arrays["copies"]
        places = {cell.id: at for at, cell in enumerate(cut.cells)}
        self._neurons = np.array([places.get(each, -1) for each in first.ids.tolist()])
        self.pre, self.post, weights = cut.edges(self._neurons, self._copies)
        self.weights = weights.astype(np.float32).astype(np.float64)
        self.shuffles = Shuffles(self.pre, self.post, self.weights)

    def about_the_neurons(self) -> Iterator[str]:
        cut = self._cut
        saved = self._first
        parts = self._cut.parts()
        if (self._neurons < 0).any():
            yield f"neuron {saved.ids[self._neurons.argmin()]} is not in the source"
        if len(set(zip(saved.ids.tolist(), self._copies.tolist(), strict=True))) < len(saved.ids):
            yield "a neuron is in it twice"
        if set(self._copies.tolist()) != set(range(len(parts))):
            yield f"it does not have the cut's {counted(len(parts), 'part')}"
        for copy, (needed, allowed) in enumerate(parts):
            held = set(self._neurons[self._copies == copy].tolist())
            for neuron in sorted((held - allowed) | (needed - held))[:1]:
                yield f"neuron {cut.cells[neuron].id} {'is not in the cut' if neuron in held else 'is missing'}"
        labels = [(cut.cells[neuron].type, cut.cells[neuron].side) for neuron in self._neurons]
        if labels != list(zip(saved.types.tolist(), saved.sides.tolist(), strict=True)):
            yield "its types or sides are not the source's"
        for role, members in cut.held_roles.items():
            for at in np.flatnonzero((has := saved.has_role(role)) != members[self._neurons])[:1]:
                yield f"neuron {saved.ids[at]} {'should not have' if has[at] else 'lacks'} the role {role!r}"

    def about(self, saved: Saved, wiring: str, seed: int) -> Iterator[str]:
        fixed = [name for name in {*saved.arrays, *self._first.arrays} if not name.startswith("model.")]
        pairs = [(saved.arrays.get(name), self._first.arrays.get(name)) for name in fixed]
        pairs += [(saved.types, self._first.types), (saved.sides, self._first.sides)]
        if saved.cut != self._cut.name:
            yield f"its cut is {saved.cut!r}, where {self._cut.name!r} was asked for"
        if not all(np.array_equal(ours, theirs) for ours, theirs in pairs):  # type: ignore[arg-type]
            yield "its neurons, roles or places are not those of the run's other circuits"
        if len(np.unique(saved.pairs(saved.pre, saved.post))) < len(saved.pre):
            yield "a connection is in it twice"
        if saved.experiment == "recall":
            scales = np.exp(saved["log_scales"].astype(np.float32))
            if scales.shape != (2, len(saved.pre)) or not ((scales > 0) & np.isfinite(scales)).all():
                yield "a connection's trained scale is not a positive number"
        if saved.experiment == "xox" and saved.has_role("inputs")[saved.arrays["model.readers"]].any():
            yield "the readout reads an input neuron, past the wiring"
        if wiring == NO_EDGES:
            if len(saved.pre):
                yield f"the control without edges has {len(saved.pre):,}"
        else:
            yield from self.shuffles.about(saved, seed) if wiring == SHUFFLED else self._about_the_cut(saved)

    def _about_the_cut(self, saved: Saved) -> Iterator[str]:
        def named(pair: int) -> str:
            return "the connection from {} to {}".format(*saved.ids[list(divmod(pair, len(self._neurons)))])

        held = saved.pairs(saved.pre, saved.post)
        wanted = saved.pairs(self.pre, self.post)
        yield from (f"{named(pair)} is not in the source's cut" for pair in np.setdiff1d(held, wanted)[:1])
        yield from (f"{named(pair)} is missing" for pair in np.setdiff1d(wanted, held)[:1])
        pairs, ours, theirs = np.intersect1d(held, wanted, return_indices=True)
        for at in np.flatnonzero(saved.weights[ours] != self.weights[theirs])[:1]:
            weight = saved.weights[ours[at]]
            in_the_source = self.weights[theirs[at]]
            yield f"{named(pairs[at])} weighs {weight:.9g}, and in the source {in_the_source:.9g}"


def check(
    source: Path,
    experiment: str,
    small: bool,
    given_roles: Mapping[str, Sequence[str]],
    files: Mapping[Path, tuple[str, int]],
) -> CheckResult:
    """Compare each saved circuit with the source's cut. `files` has the wiring that each should have, and its seed."""
    if not files:
        return CheckResult(NAME, Status.NOT_RUN, "no condition of this run has a circuit")
    first = next(iter(files))
    audit = _Audit(Cut(source, experiment, small, given_roles), saved := Saved(first))
    findings = [f"{first.name}: {each}" for each in audit.about_the_neurons()]
    for path, wanted in files.items():
        findings += [f"{path.name}: {each}" for each in audit.about(saved if path == first else Saved(path), *wanted)]
    kinds = {kind: sum(wiring == kind for wiring, _ in files.values()) for kind in (OWN, SHUFFLED, NO_EDGES)}
    in_place = max(audit.shuffles.shares_in_place, default=None)
    figures = TopologyFigures(circuits=kinds, connections=len(audit.pre), most_in_place_after_shuffling=in_place)
    if findings:
        more = f" ({len(findings):,} findings in all)" if len(findings) > 1 else ""
        return CheckResult(NAME, Status.FAILED, findings[0] + more, replace(figures, findings=findings[:100]))
    words = {
        OWN: f"with the source's {len(audit.pre):,} connections and their weights",
        SHUFFLED: f"with its degrees and at most {in_place or 0:.0%} of its connections",
        NO_EDGES: "with none",
    }
    found = "; ".join(f"{counted(count, 'circuit')} {words[kind]}" for kind, count in kinds.items() if count)
    return CheckResult(NAME, Status.PASSED, f"after training: {found}", figures)
