"""The choices on which published uses of a connectome differ."""

from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any

from fly_core.support import limits
from fly_core.support.errors import InputError

UNKNOWN_SIGNS = ("excite", "inhibit", "zero", "refuse")


@dataclass(frozen=True)
class Protocol:
    """How a connectome's files become wiring. The defaults are Shiu et al.'s."""

    unknown_sign: str = "excite"  # what a neuron does if nothing gives its sign
    min_synapses: int = 1  # weaker pairs are dropped

    def __post_init__(self) -> None:
        if self.unknown_sign not in UNKNOWN_SIGNS:
            raise InputError(f"--unknown-sign takes {', '.join(UNKNOWN_SIGNS)}, not {self.unknown_sign!r}")
        if not isinstance(self.min_synapses, Integral) or not 1 <= self.min_synapses < limits.INPUT_SYNAPSES:
            raise InputError(
                f"--min-synapses must be a whole number from 1 to {limits.INPUT_SYNAPSES - 1:,}, "
                f"not {self.min_synapses!r}"
            )
        object.__setattr__(self, "min_synapses", int(self.min_synapses))  # JSON has no NumPy integers

    @property
    def edits(self) -> tuple[str | None, int]:
        """What it does to the wiring. Two protocols with the same edits give the same weights."""
        return self.unknown_sign if self.unknown_sign in ("inhibit", "zero") else None, self.min_synapses

    def but(self, unknown_sign: str | None, min_synapses: int | None) -> "Protocol":
        """Return this protocol with those choices that are not None."""
        return Protocol(
            self.unknown_sign if unknown_sign is None else unknown_sign,
            self.min_synapses if min_synapses is None else min_synapses,
        )

    @property
    def options(self) -> dict[str, Any]:
        """The choices that differ from the defaults. `Protocol(**options)` is this protocol."""
        return {name: value for name, value in asdict(self).items() if value != getattr(USUAL, name)}


USUAL = Protocol()
