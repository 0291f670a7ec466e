"""The MaleCNS's water neurons, which its own files do not mark: the gustatory ones of FlyWire's water types."""

from pathlib import Path

import numpy as np

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.forms import MALECNS
from fly_core.connectomes.releases import RELEASES
from fly_core.connectomes.sources import Source
from fly_core.inputs import cells
from fly_core.inputs.tables import Table, read_table, read_whole
from fly_core.support import limits
from fly_core.support.storage import cache_folder


def water_ids(source: Source, connectome: Connectome) -> list[int]:
    """Return the water neurons' IDs, if FlyWire's annotations lie beside the connectome or have been fetched."""
    if source.form != MALECNS or not (types := _water_types(source.folder)):
        return []
    table = Table(
        source.files["annotations"], ("bodyId", "class", "type"), limits.ANNOTATION_ROWS, optional=("flywireType",)
    )
    bodies = read_whole(table, read_table)
    of_a_type = np.any(
        [np.isin(cells.labels(bodies, each), types) for each in ("type", "flywireType") if each in bodies.columns],
        axis=0,
    )
    chosen = bodies.take(np.flatnonzero(of_a_type & (cells.labels(bodies, "class") == "gustatory")))
    return list(np.intersect1d(cells.integers(chosen, "bodyId"), connectome.ids).tolist())


def _water_types(beside: Path) -> list[str]:
    """Return the water types from the first annotations that have any. Those before version 3.2.0 have none."""
    name = next(file.name for file in RELEASES["flywire"].files if file.part == "annotations")
    for path in filter(Path.is_file, (beside / name, cache_folder("releases", "flywire") / name)):
        rows = read_whole(Table(path, ("cell_type", "cell_sub_class"), limits.ANNOTATION_ROWS), read_table)
        water = cells.labels(rows, "cell_type")[cells.labels(rows, "cell_sub_class") == "water"]
        if types := np.setdiff1d(water, [""]).tolist():
            return list(types)
    return []
