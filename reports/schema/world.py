"""What `calibrate` and `trials` record."""

from reports.schema.entries import Entry, Figures, Number

REQUEST = "asks for "  # and then a move


class MovementAim(Entry):
    what: str
    measured: Number
    aim: str
    met: bool


class MovementFigures(Figures):
    aims: list[MovementAim]


class PoolRow(Entry):
    full_hz: float
    full_in_flight_hz: float
    cross_talk: dict[str, list[tuple[float, float]]]  # by the other command: its own rate, and what it adds here
    neurons: int
    command: str


class FitRow(Entry):
    """One command of the answer bridge."""

    command: str
    reference: str
    threshold: float
    slope: float


class Agreement(Entry):
    """On how many of one rule's situations the host, and each bridge, agrees with the scripted pilot."""

    rule: str
    reports: int
    same_move: int
    answer_bridge: int
    control_bridge: int


class VisitorEffect(Entry):
    """On how many situations one kind of message gave the right move, and another move than without it."""

    message: str
    reports: int
    as_it_should: int
    changed: int

    @property
    def is_a_request(self) -> bool:
        return self.message.startswith(REQUEST)


class SuccessRate(Entry):
    task: str
    condition: str
    successes: int
    starts: int
    interval: tuple[float, float]  # Wilson's, at 95%
