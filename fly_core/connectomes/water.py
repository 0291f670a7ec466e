"""The MaleCNS's water neurons, which its own files do not mark: the gustatory ones of FlyWire's water types."""

import numpy as np

from fly_core import limits
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.releases import RELEASES
from fly_core.connectomes.sources import Source
from fly_core.inputs import cells
from fly_core.inputs.tables import Table, read_table, read_whole
from fly_core.storage import cache_folder


def water_ids(source: Source, connectome: Connectome) -> list[int]:
    """None, unless FlyWire's annotations lie beside the connectome or have been fetched."""
    name = next(file.name for file in RELEASES["flywire"].files if file.part == "annotations")
    paths = [
        folder / name for folder in (source.folder, cache_folder("releases", "flywire")) if (folder / name).is_file()
    ]
    if source.form != "malecns" or not paths:
        return []
    flywire = read_whole(Table(paths[0], ("cell_type", "cell_sub_class"), limits.ANNOTATION_ROWS), read_table)
    types = np.setdiff1d(cells.labels(flywire, "cell_type")[cells.labels(flywire, "cell_sub_class") == "water"], [""])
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
