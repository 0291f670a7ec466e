"""What reached a failing neuron, in words."""

from collections.abc import Iterator

from reports.schema.results import Arrival, Failure


def failure_lines(failure: Failure, most: int) -> Iterator[str]:
    """Yield a line for each drive of the failing neuron, and for at most this many of the spikes that reached it."""
    for target, level in failure.drives.items():
        yield f"driven by {target} at level {level}"
    for arrival in failure.arrivals[:most]:
        yield f"input at step {arrival.step} from {arrival.sender}: {_counts(arrival)}"
    if failure.neuron and not failure.arrivals:
        yield "no synaptic input in the steps before"


def _counts(arrival: Arrival) -> str:
    source = arrival.synapses_in_source
    weights = arrival.synapses_in_weights
    edit = arrival.edit
    agrees = weights in (source + edit, None)
    words = f"{source:+d} synapses"
    if agrees and not edit:
        return words
    words += " in the files"
    if edit:
        words += f", edited by {edit:+d} ({arrival.edit_reason})"
    if weights is not None:
        words += f", {'and' if agrees else 'but'} {weights:+g} in the weights"
    return words
