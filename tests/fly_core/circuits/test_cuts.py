"""The cuts, on small files in the MaleCNS's format with known answers, and on real wiring."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pyarrow as pa
import pyarrow.feather as feather
import pytest
from circuit_helpers import FILE, audited, edges_of

from fly_core.circuits.cuts import rules
from fly_core.connectomes.demo import write_release
from fly_core.connectomes.releases import RELEASES
from flylock import InputError
from properties.mutants.circuit_checks import cut, lockstep
from properties.mutants.planting import constant, replaced, wrapped
from properties.networks import write_network

ACH, GABA = "acetylcholine", "gaba"


def body(id, type="", superclass="cb_intrinsic", subclass=None, side="R", agreed=ACH, hex=(None, None)):
    labels = {"bodyId": id, "type": type, "superclass": superclass, "class": None, "subclass": subclass}
    sides = (
        {"somaSide": None, "rootSide": side} if "sensory" in (superclass or "") else {"somaSide": side, "rootSide": "M"}
    )
    hexes = {f"assignedOlHex{axis}": np.nan if each is None else float(each) for axis, each in enumerate(hex, 1)}
    return labels | sides | hexes, {"body": id, "consensus_nt": agreed, "predicted_nt": ACH}


def release(folder, bodies, edges):
    annotations, transmitters = zip(*bodies, strict=True)
    weights = [dict(zip(("body_pre", "body_post", "weight"), each, strict=True)) for each in edges]
    tables = {"annotations": annotations, "transmitters": transmitters, "weights": weights}
    for file in RELEASES["malecns"].files:
        feather.write_feather(pa.Table.from_pylist(list(tables[file.part])), folder / file.name)
    return folder


def test_recall_keeps_the_150_with_most_synapses_and_none_of_the_spiking_models_edits(tmp_path):
    bodies = [body(1, "DNp01"), body(2, "TTMn", agreed=GABA), body(3, agreed="dopamine"), body(4, agreed=None)]
    bodies += [body(id) for id in range(5, 161)] + [body(999, superclass=None)]
    edges = [(1, 1, 7), (2, 1, 4), (2, 1, 1), (3, 1, 9), (4, 1, 9), (160, 159, 2), (999, 158, 500)]
    edges += [(id, id + 1, 1) for id in range(5, 158, 2)]
    circuit = cut("recall", release(tmp_path, bodies, edges))
    assert circuit.ids.tolist() == [*range(1, 149), 159, 160]  # the tie goes to the lower IDs
    odd = {pair: weight for pair, weight in edges_of(circuit).items() if weight != 1}
    assert odd == {(1, 1): 7, (2, 1): -5, (3, 1): 0, (4, 1): 0, (160, 159): 2}
    assert audited("recall", tmp_path, circuit).status == "passed"


@pytest.fixture
def reflexes(tmp_path):
    bodies = [body(1, "OCG01a", side="L"), body(2, "x", "vnc_sensory", "haltere"), body(3, "HSN", agreed=GABA)]
    bodies += [
        body(4, "b1 MN", "vnc_motor", "wm", "L"),
        body(5, "b2 MN", "vnc_motor", "wm"),
        body(6, "i1 MN", "vnc_motor", "wm"),
    ]
    bodies += [body(7, "leg MN", "vnc_motor", "fl"), body(8, "not a motor", subclass="wm"), *map(body, range(10, 17))]
    edges = [(1, 10, 5), (10, 11, 6), (11, 4, 8), (2, 5, 10), (3, 6, 5), (11, 10, 5), (10, 5, 4)]
    edges += [(1, 12, 9), (12, 13, 9), (13, 14, 9), (14, 5, 6)]  # four hops
    edges += [(2, 15, 4), (15, 4, 24), (2, 16, 9), (16, 7, 9), (16, 8, 9)]  # too weak, and to no wing motor
    return release(tmp_path, bodies, edges)


def test_cartpole_keeps_strong_paths_of_three_hops_weighed_by_all_of_a_receivers_synapses(reflexes):
    circuit = cut("cartpole", reflexes)
    expected = {(1, 10): 5 / 10, (11, 10): 5 / 10, (10, 11): 1, (11, 4): 8 / 32, (2, 5): 10 / 20, (3, 6): -1}
    assert edges_of(circuit) == expected
    roles = {role: circuit.ids[members].tolist() for role, members in circuit.roles.items()}
    assert roles == {"angle": [1], "rate": [2], "drift": [3], "motors": [4, 5, 6], "steering": [4, 5]}
    assert audited("cartpole", reflexes, circuit).status == "passed"


def test_a_role_that_is_given_replaces_its_default_on_both_sides(reflexes):
    roles = {"motors": ["subclass:wm", "superclass: vnc_* & side:R"], "steering": ["leg MN", "b1*"]}
    circuit = cut("cartpole", reflexes, roles=roles)
    assert circuit.ids[circuit.roles["steering"]].tolist() == [4, 7]
    assert circuit.ids[circuit.roles["motors"]].tolist() == [2, 4, 5, 6, 7, 8]
    assert audited("cartpole", reflexes, circuit, roles).status == "passed"
    assert audited("cartpole", reflexes, circuit).status == "failed"


@pytest.mark.parametrize(
    ("experiment", "roles", "words"),
    [
        ("cartpole", {"angel": ["HSN"]}, "no role 'angel' on this wiring; its roles are angle, rate"),
        ("cartpole", {"angle": ["OCG*", "ocg"]}, "none here matches ocg"),
        ("cartpole", {"steering": ["leg MN"]}, "no left or right neuron of the role 'steering' lies on a path"),
        ("recall", {"inputs": ["HSN"]}, "it has none"),
        ("xox", {"inputs": ["*"]}, "leaves none to read"),
        ("platformer", {"inputs": ["HSN"], "lobe": ["*MN"]}, "assignedOlHex1 and assignedOlHex2"),
    ],
)
def test_roles_that_cannot_work_are_refused(reflexes, experiment, roles, words):
    with pytest.raises(InputError, match=words):
        cut(experiment, reflexes, roles=roles)


def test_wiring_without_transmitters_is_refused_rather_than_run_with_no_weights(tmp_path):
    write_network(tmp_path, [(1, "a", "L", ""), (2, "b", "R", "serotonin")], [(1, 2, 5), (2, 1, 5)], [])
    with pytest.raises(InputError, match="no connection from a neuron with a sign"):
        cut("recall", tmp_path)


def test_xox_is_whole_as_published_and_grows_by_layers_when_small(tmp_path):
    senses, layers = range(1, 601), [range(start, start + 1600) for start in (1000, 3000, 5000, 7000)]
    bodies = [body(id, superclass="cb_sensory" if id % 2 else "sensory_ascending") for id in senses]
    bodies += [body(id) for layer in layers for id in layer]
    edges = [(id, 1000, 1000 - id) for id in senses] + [(1, id, 1 + (id > 1100)) for id in layers[0][1:]]
    edges += [(layer[-1], id, 2 + (id >= later[100])) for layer, later in pairwise(layers) for id in later]
    folder = release(tmp_path, bodies, edges)
    whole, small = cut("xox", folder, small=False), cut("xox", folder)
    assert (len(whole), len(whole.pre), len(whole.roles["inputs"])) == (7000, len(edges), 600)
    assert small.ids.tolist() == [*range(1, 513), 1000, *range(1101, 2600), *range(3100, 4600), *range(5100, 6600)]
    assert (len(small), len(small.roles["inputs"])) == (512 + 3 * 1500, 512)
    assert edges_of(small)[1, 1000] == np.float32(999 / sum(1000 - id for id in senses))
    assert [audited("xox", folder, each, small=each is small).status for each in (whole, small)] == ["passed"] * 2
    assert "where 'whole' was asked for" in str(audited("xox", folder, small, small=False).figures["findings"])


@pytest.fixture
def eyes(tmp_path):
    """24 by 15 columns on the right, with hex 2 the long axis, and 10 on the left. IDs are from 100(15x + y + 1)."""
    bodies, edges = [body(90, "Tm1", "ol_intrinsic"), body(91, "LC4", "visual_projection")], []
    for side, x, y in [*product("R", range(24), range(15)), *product("L", [11], range(3, 13))]:
        first = 100 * (15 * x + y + 1) + 10 * (side == "L")
        bodies += [
            body(first, "R1-R6", "ol_sensory", side=side, agreed="histamine"),
            body(first + 2, "T4a", "ol_intrinsic", side=side, agreed="unclear"),
        ]
        bodies += [body(first + 1, "L1", "ol_intrinsic", side=side, hex=(y, x))]
        edges += [
            (first, first + 1, 3),
            (first + 1, first + 2, 7),
            (first + 2, first + 1, 9),
            (first + 1, first + 1, 9),
        ]
        edges += [(first + 1, first, 2), (first + 1, 91, 9)]
    return release(tmp_path, bodies, edges)


def places_of(circuit, role, places):
    return dict(zip(circuit.ids[circuit.roles[role]].tolist(), circuit.places[places].tolist(), strict=True))


def test_the_published_eye_lies_along_its_long_axis_with_inhibition_four_times_as_strong(eyes):
    circuit = cut("platformer", eyes, small=False)
    assert (len(circuit), Counter(circuit.weights.tolist())) == (3 * 370 + 1, {-12: 370, 7: 370})
    assert (circuit.places["retina"].tolist(), circuit.places["map"].tolist()) == ([15, 24], [16, 20])
    blocks, cells = places_of(circuit, "inputs", "blocks"), places_of(circuit, "outputs", "cells")
    assert (blocks[100], blocks[1500], blocks[36_000]) == (0, 14 * 24, 14 * 24 + 23)
    assert len(set(blocks.values())) == 360
    assert (cells[101], cells[1501], cells[36_001]) == (0, 15 * 20, 15 * 20 + 19)
    assert all(cells[id] == cells[id - 1] for id in cells if id % 10 == 2)  # placed by its partner
    assert 90 not in cells
    assert audited("platformer", eyes, circuit, small=False).status == "passed"


def test_the_small_eye_is_the_hundred_central_columns_of_one_side(eyes):
    circuit = cut("platformer", eyes)
    x, y = np.divmod(circuit.ids // 100 - 1, 15)
    assert (len(circuit), set(circuit.sides), len(circuit.pre)) == (300, {"R"}, 200)
    assert np.hypot(x - 11.5, y - 7).max() < 6
    assert len(set(circuit.places["blocks"].tolist())) == 96
    assert audited("platformer", eyes, circuit).status == "passed"


def spreading_only_downstream(spread, places, partners, whom):
    if (partners != partners.T).nnz:
        spread(places, partners, whom)


def with_few_inputs(cut_out, name, wiring, parts, edges, weighing, roles):
    return cut_out(name, wiring, parts, edges, weighing, roles | {"inputs": roles["inputs"] & (wiring.ids % 200 == 0)})


@pytest.mark.parametrize(
    ("plant", "words"),
    [
        (constant("fly_core.circuits.cuts.columns.CENTRAL_COLUMNS", 99), "is missing"),
        (replaced("fly_core.circuits.cuts.columns:_fuller_side", lambda sides, _: sides), "is not in the cut"),
        (wrapped("fly_core.circuits.cuts.columns:_spread", spreading_only_downstream), "is missing"),
        (wrapped("fly_core.circuits.cuts.columns:cut_out", with_few_inputs), "lacks the role"),
    ],
)
def test_the_audit_finds_the_eyes_centre_itself(eyes, plant, words):
    with plant():
        circuit = cut("platformer", eyes)
    circuit.places["blocks"] = circuit.places["blocks"][: len(circuit.roles["inputs"])]
    assert words in audited("platformer", eyes, circuit).summary


def test_the_audit_knows_who_has_a_role_in_a_patch(shared):
    circuit = cut("platformer", folder := shared / "connectomes/optic-lobe", roles={"unread": ["[!T]*"]})
    assert "lacks the role 'outputs'" in audited("platformer", folder, circuit).summary


def test_a_patch_is_laid_out_as_its_columns_are_connected(tmp_path):
    """On a grid of 6 by 4, under IDs that give nothing away."""
    ids = 10 * (1 + np.random.default_rng(0).permutation(24)).reshape(4, 6)
    neurons = [(id + at, name, "R", ACH) for id in ids.flat for at, name in enumerate(["L1", "Mi1", "R8y"])]
    edges = [(id + pre, id + post, 30) for id in ids.flat for pre, post in ((0, 1), (2, 1))]
    edges += [
        (one + 1, other + 1, 5)
        for grid in (ids, ids.T)
        for one, other in zip(grid[:-1].flat, grid[1:].flat, strict=True)
    ]
    circuit = cut("platformer", write_network(tmp_path, neurons, edges, [])[0])
    retina = np.zeros(96, int)
    retina[circuit.places["blocks"]] = circuit.ids[circuit.roles["inputs"]]
    mirrored = [np.tile(ids[::down, ::across], (2, 2)).ravel().tolist() for down, across in product((1, -1), repeat=2)]
    assert retina.tolist() in mirrored
    assert set(circuit.types[circuit.roles["outputs"]]) == {"Mi1"}
    assert np.allclose(np.bincount(circuit.post, circuit.weights)[circuit.roles["outputs"]], 1)
    assert audited("platformer", tmp_path, circuit).status == "passed"


@pytest.mark.parametrize(
    ("experiment", "name", "sizes", "roles"),
    [
        ("recall", "larva", (150, 3507), {}),
        ("cartpole", "larva", (457, 2415), {"angle": 42, "rate": 60, "drift": 10, "motors": 90, "steering": 90}),
        ("xox", "larva", (2952, 110_677), {"inputs": 430}),
        ("platformer", "optic-lobe", (2 * 925, 2 * 4068), {"inputs": 2 * 162, "outputs": 2 * 709}),
    ],
)
def test_real_wiring_gives_the_expected_cut(shared, experiment, name, sizes, roles):
    circuit = cut(experiment, folder := shared / "connectomes" / name)
    assert (len(circuit), len(circuit.pre)) == sizes
    assert {role: len(members) for role, members in circuit.roles.items()} == roles
    assert audited(experiment, folder, circuit).status == "passed"


def test_a_shuffle_keeps_degrees_and_each_senders_weights_and_differs_by_seed():
    circuit = cut("recall")
    shuffles = [circuit.shuffled(seed) for seed in (0, 0, 1)]
    for each in shuffles:
        assert Counter(zip(each.pre, each.weights, strict=True)) == Counter(
            zip(circuit.pre, circuit.weights, strict=True)
        )
        assert Counter(each.post) == Counter(circuit.post)
        assert len(edges_of(each)) == len(circuit.pre)
        assert len(edges_of(each).keys() & edges_of(circuit).keys()) < 0.15 * len(circuit.pre)
        assert set(each.pre[each.pre == each.post]) <= set(circuit.pre[circuit.pre == circuit.post])
    assert edges_of(shuffles[0]) == edges_of(shuffles[1]) != edges_of(shuffles[2])


@pytest.mark.full_size
def test_the_stand_in_is_cut_at_full_size_or_refused_for_what_it_lacks(standin):
    with pytest.raises(InputError, match="subclass:haltere"):
        cut("cartpole", standin(0))
    with pytest.raises(InputError, match="assignedOlHex1"):
        cut("platformer", standin(0))
    for experiment, size in (("recall", rules.HUBS), ("xox", 5012)):
        circuit = cut(experiment, standin(0))
        assert len(circuit) == size
        assert audited(experiment, standin(0), circuit).status == "passed"


def write_large_eyes(folder):
    """Synthetic, of the published size: 892 columns on each side, and 4 million connections between near neurons."""
    random, hexes = np.random.default_rng(0), np.array(list(product(range(37), range(25))))[:892]
    eyes, size = 3354, 3354 + 89_389
    place = np.r_[np.arange(eyes) * 1784 // eyes, np.arange(size - eyes) % 1784]  # the side and the column
    is_eye, has_hex = np.arange(size) < eyes, np.isin(np.arange(size), range(eyes, eyes + 14 * 1784))
    cells = {"type": np.where(is_eye, "R1-R6", "Tm"), "superclass": np.where(is_eye, "ol_sensory", "ol_intrinsic")}
    cells |= {"class": np.full(size, ""), "subclass": np.full(size, ""), "side": np.where(place < 892, "L", "R")}
    cells |= {"transmitter": np.where(is_eye, "histamine", random.choice([ACH, ACH, GABA], size))}
    cells |= {f"assignedOlHex{axis + 1}": np.where(has_hex, hexes[place % 892, axis], np.nan) for axis in (0, 1)}
    pre = random.integers(size, size=4_000_000)
    near = np.clip(place[pre] % 892 + random.choice([-25, -1, 0, 0, 1, 25], len(pre)), 0, 891) + place[pre] // 892 * 892
    post = eyes + near + 1784 * random.integers(50, size=len(pre))
    write_release(folder, 10_000 + np.arange(size), cells, [(pre, post, random.integers(2, 9, len(pre)))], b"eyes")
    return folder


@pytest.mark.full_size
@pytest.mark.parametrize(("experiment", "size"), [("xox", 166_700), ("platformer", 92_743)])
def test_the_published_cuts_pass_both_checks_at_their_size(standin, tmp_path, experiment, size):
    circuit = cut(experiment, folder := standin(0) if experiment == "xox" else write_large_eyes(tmp_path), small=False)
    results = audited(experiment, folder, circuit, small=False), lockstep(experiment, circuit, FILE, "cpu")
    assert (len(circuit), [each.status for each in results]) == (size, ["passed"] * 2), results
