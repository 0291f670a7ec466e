"""A simulation, as run.json holds it."""

from reports.schema.details import CampaignDetails
from reports.schema.entries import Keyed, optional
from reports.schema.inputs import RunInputs
from reports.schema.provenance import Device

FORMAT, VERSION = "flylock.run", 1


class SimulationRecord(Keyed):
    format: str = FORMAT
    version: int = VERSION
    spikes: int
    active_neurons: int
    engine: str
    device: Device | None = None  # older files lack it
    threads: int | None
    flies: int = 1
    trials: int | None = optional()  # with excited or silenced neurons
    name: str | None = optional()  # of those trials
    load_seconds: float
    compile_seconds: float
    step_seconds: float
    campaign: CampaignDetails | None = optional()
    inputs: RunInputs
    versions: dict[str, str]
