"""Figures that others report for the published releases, beside the same figures of these files."""

from typing import Any

from references.readers.anatomy import Anatomy
from references.readers.groups import Groups
from references.readers.network import GAP_JUNCTION_SYNAPSES, Network

FLYWIRE = {
    630: {"neurons": 127_400, "connections": 14_687_178, "synapses": 52_793_639},
    783: {"neurons": 138_639, "connections": 15_091_983, "synapses": 54_492_922},
}


def beside_published(network: Network, groups: Groups, anatomy: Anatomy) -> list[dict[str, Any]]:
    rows = _flywire(network) if network.flywire else _malecns(network, groups, anatomy)
    return [{"figure": figure, "published": published, "here": here} for figure, published, here in rows]


def _flywire(network: Network) -> list[tuple[str, str, str]]:
    """Compare with Shiu et al.'s tables, for the version whose number of neurons is the nearer."""
    counts = network.rules[-1]
    version = min(FLYWIRE, key=lambda each: abs(FLYWIRE[each]["neurons"] - counts["neurons"]))
    return [(f"{name} in {version}", f"{figure:,}", f"{counts[name]:,}") for name, figure in FLYWIRE[version].items()]


def _malecns(network: Network, groups: Groups, anatomy: Anatomy) -> list[tuple[str, str, str]]:
    """Compare with the release's own counts and, from the edited count on, with the FlyWeight project's."""
    _, read, without_selves, _, edited = network.rules
    cells = network.cells
    synapses = network.synapses
    steering = [anatomy.outputs([cell])["own_side_share"] or 0 for cell in groups.matching("DNa02")]
    backing = anatomy.outputs(groups.matching("MDN"))["main_classes"]
    interneurons = sum(each["share"] for each in backing if each["name"] == "vnc_intrinsic")
    chemical = sorted(
        sum(
            abs(int(synapses[fiber, motor]) - GAP_JUNCTION_SYNAPSES * (cells[fiber].side == cells[motor].side))
            for motor in groups.matching("TTMn")
        )
        for fiber in groups.matching("DNp01")
    )
    return [
        ("neurons", "166,700", f"{read['neurons']:,}"),
        ("connections", "25,582,938", f"{read['connections']:,}"),
        ("synapses", "124,177,617", f"{read['synapses']:,}"),
        ("self-connections", "101", f"{read['connections'] - without_selves['connections']:,}"),
        ("Kenyon cells", "4,064", f"{sum(cell.family == 'Kenyon_Cell' for cell in cells):,}"),
        ("connections after the edits", "24,939,905", f"{edited['connections']:,}"),
        ("each DNa02's output on its own side", "92%", " and ".join(f"{share:.0%}" for share in steering)),
        ("MDN's output on nerve-cord interneurons", "67%", f"{interneurons:.0%}"),
        ("chemical synapses from each DNp01 onto TTMn", "20 and 70", " and ".join(map(str, chemical))),
    ]
