"""Where a sign comes from, in the loaders and in the references."""

import re
import shutil

import pandas as pd
import pytest
from connectome_helpers import counts_of, read_both, sources_of, write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from flylock import InputError

EDGE = "pre,post,count\n1,2,10\n"
SCORES = "id,transmitter,gaba_avg,glut_avg,ach_avg,da_avg\n"


@pytest.mark.parametrize(
    ("neurons", "edges", "count", "source", "disagreeing"),
    [
        ("id\n1\n2\n", EDGE, 10, "guess", 0),
        ("id,transmitter\n1,unclear\n2,\n", EDGE, 10, "guess", 0),
        ("id,transmitter\n1,GABA\n2,\n", EDGE, -10, "transmitter", 0),
        ("id,Neurotransmitter\n1,GABA\n2,\n", EDGE, -10, "transmitter", 0),
        ('id,transmitter\n1,"nitric_oxide,gaba"\n2,\n', EDGE, -10, "transmitter", 0),
        ('id,transmitter\n1,"gaba, glutamate"\n2,\n', EDGE, -10, "transmitter", 0),
        ('id,transmitter\n1,"gaba,acetylcholine"\n2,\n', EDGE, 10, "guess", 0),
        ('id,transmitter\n1,"sNPF,gaba"\n2,\n', EDGE, -10, "transmitter", 0),
        ("id,transmitter\n1,['gaba']\n2,\n", EDGE, -10, "transmitter", 0),
        ("id,sign\n1,-1.000E+00\n2,\n", EDGE, -10, "sign column", 0),
        ("id,transmitter\n1,GABA (immuno)\n2,\n", EDGE, -10, "transmitter", 0),
        ("id,transmitter\n1,ach gaba\n2,\n", EDGE, 10, "guess", 0),
        ("_id,id,sign_\n2,1,-1\n1,2,-1\n", EDGE, 10, "guess", 0),
        ("id,transmitter\n1,nitric_oxide\n2,\n", EDGE, 10, "guess", 0),
        ("id,transmitter,sign\n1,ACh,-1\n2,,\n", EDGE, -10, "sign column", 1),
        ("id,transmitter,sign\n1,GABA,+1\n2,,\n", EDGE, 10, "sign column", 1),
        ("id,transmitter,sign\n1,GABA,0\n2,,\n", EDGE, None, "sign column", 0),
        ("id,transmitter,sign\n1,GABA,\n2,,1.0\n", EDGE, -10, "transmitter", 0),
        ("id,transmitter\n1,ACh\n2,\n", "pre,post,count\n1,2,-10\n", -10, "signed counts", 1),
        ("id,transmitter\n1,GABA\n2,\n", "pre,post,count\n1,2,-10\n", -10, "signed counts", 0),
        ("id,sign\n1,-1\n2,\n", "pre,post,count\n1,2,-10\n", -10, "sign column", 0),
        ("id\n1\n2\n", "pre,post,count,sign\n1,2,10,-1\n", -10, "signed counts", 0),
        ("id\n1\n2\n", "pre,post,count,nt_type\n1,2,3,GABA\n1,2,3,GLUT\n1,2,4,ACH\n", -10, "connection rows", 0),
        ("id\n1\n2\n", "pre,post,count,nt_type\n1,2,2,GABA\n1,2,2,GABA\n1,2,6,ACH\n", 10, "connection rows", 0),
        ("id\n1\n2\n", "pre,post,count,nt_type\n1,2,5,GABA\n1,2,5,ACH\n", 10, "guess", 0),
        ("id,transmitter\n1,ACh\n2,\n", "pre,post,count,nt_type\n1,2,10,GABA\n", 10, "transmitter", 1),
        (SCORES + "1,,0.23,0.34,0.37,0.06\n2,,,,,\n", EDGE, -10, "scores", 0),
        (SCORES + "1,,0.1,0.2,0.3,0\n2,,,,,\n", EDGE, 10, "scores", 0),
        (SCORES + "1,,0,0,0,0\n2,,,,,\n", EDGE, 10, "guess", 0),
        (SCORES + "1,ACh,0.3,0.3,0.4,0\n2,,,,,\n", EDGE, 10, "transmitter", 1),
        (SCORES + "1,,0.9,0,0.1,0\n2,,,,,\n", "pre,post,count,nt_type\n1,2,10,ACH\n", 10, "connection rows", 1),
        ("id,size_avg\n1,big\n2,4\n", EDGE, 10, "guess", 0),
    ],
)
def test_the_first_source_that_exists_decides(neurons, edges, count, source, disagreeing):
    connectome = read_both(write_files(neurons=neurons, edges=edges))
    assert counts_of(connectome).get((1, 2)) == count
    assert sources_of(connectome)[source][1] == 10
    assert connectome.signs["disagreeing"] == disagreeing


@pytest.mark.parametrize(
    ("neurons", "edges", "message"),
    [
        ("id,sign\n1,2\n2,1\n", EDGE, "neurons.csv, row 2: sign '2' is not -1, 0 or 1"),
        ("id,sign\n1,1\n2,-\n", EDGE, "neurons.csv, row 3: sign '-' is not -1, 0 or 1"),
        ('id,transmitter\n1,"gabba,nitric_oxide"\n2,\n', EDGE, "row 2: unknown transmitter 'gabba,nitric_oxide'"),
        ('id,transmitter\n1,"gabba,dopamine"\n2,\n', EDGE, "row 2: unknown transmitter 'gabba,dopamine'"),
        ("id,transmitter\n1,gaab/ach\n2,\n", EDGE, "row 2: unknown transmitter 'gaab/ach'"),
        ("id,transmitter\n1,not GABA\n2,\n", EDGE, "row 2: unknown transmitter 'not GABA'"),
        (SCORES + "1,,high,0,0,0\n2,,,,,\n", EDGE, "row 2: gaba_avg 'high' is not a score"),
        ("id\n1\n2\n", "pre,post,count,sign\n1,2,10,\n", "edges.csv, row 2: sign is empty"),
        ("id\n1\n2\n", "pre,post,count,sign\n1,2,-10,1\n", "edges.csv, row 2: sign is 1, but count is negative"),
        ("id\n1\n2\n", "pre,post,count,nt_type\n1,2,10,GABBA\n", "edges.csv, row 2: unknown transmitter 'GABBA'"),
    ],
)
def test_evidence_that_cannot_be_read_is_refused(neurons, edges, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_both(write_files(neurons=neurons, edges=edges))


def test_two_tables_that_state_other_signs_disagree():
    tables = {"neurons": "root_id,nt_type,sign\n1,,-1\n2,,\n", "classification": "root_id,sign\n1,1\n"}
    connectome = read_both(write_files(connections="pre_root_id,post_root_id,syn_count\n1,2,5\n", **tables))
    assert counts_of(connectome) == {(1, 2): -5}
    assert connectome.signs["disagreeing"] == 1


@pytest.fixture
def partly_known():
    return write_files(
        neurons="id,transmitter\n1,GABA\n2,\n3,\n", edges="pre,post,count\n1,2,4\n1,3,5\n2,1,3\n2,1,3\n2,3,1\n"
    )


@pytest.mark.parametrize(
    ("protocol", "counts", "edits"),
    [
        ({}, [-4, -5, 6, 1], []),
        ({"unknown_sign": "inhibit"}, [-4, -5, -6, -1], ["made 2 connections of unknown sign inhibit (7 synapses)"]),
        ({"unknown_sign": "zero"}, [-4, -5], ["dropped 2 connections of unknown sign (7 synapses)"]),
        ({"min_synapses": 5}, [-5, 6], ["dropped 2 connections of fewer than 5 synapses (5 synapses)"]),
    ],
)
def test_another_protocol_is_an_edit(partly_known, protocol, counts, edits):
    connectome = read_both(partly_known, **protocol)
    assert list(counts_of(connectome).values()) == counts
    assert list(connectome.edits) == edits
    assert sources_of(connectome) == {"guess": (2, 7), "transmitter": (1, 9)}


def test_a_guess_can_be_refused_where_it_would_act(partly_known):
    with pytest.raises(InputError, match=r"the sign of 1 of the neurons with output \(2\)"):
        read_both(partly_known, unknown_sign="refuse")
    write_files(edges="pre,post,count\n1,2,4\n")
    assert counts_of(read_both(partly_known, unknown_sign="refuse")) == {(1, 2): -4}


WORDS = st.sampled_from(["", "GABA", "ach", "unclear", "glut;da", "HIST+gaba", "NA"])
SCORE = st.sampled_from(["", "0", "0.1", "0.2", "0.3"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(["", "", "", "1", "-1", "0"]), WORDS, WORDS, *[SCORE] * 3), min_size=4, max_size=4
    ),
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(-1, 9), WORDS), max_size=10),
    st.sampled_from(["excite", "inhibit", "zero"]),
    st.integers(1, 4),
)
def test_both_sides_agree_on_any_mixture_of_evidence(neurons, edges, unknown_sign, min_synapses):
    def text(header, rows):
        return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])

    header = ("id", "sign", "transmitter", "predicted_nt", "gaba_avg", "glut_avg", "ach_avg")
    folder = write_files(
        neurons=text(header, [(id_, *row) for id_, row in enumerate(neurons)]),
        edges=text(("pre", "post", "count", "nt_type"), edges),
    )
    connectome = read_both(folder, unknown_sign=unknown_sign, min_synapses=min_synapses)
    assert sum(neurons for neurons, _ in sources_of(connectome).values()) == 4


def test_the_mushroom_body_has_mostly_guessed_signs(shared):
    folder = shared / "connectomes/mushroom-body"
    neurons, edges = (pd.read_parquet(folder / f"{name}.parquet") for name in ("neurons", "edges"))
    guessed = edges.pre.isin(neurons.id[neurons.transmitter == ""])
    assert sources_of(read_both(folder))["guess"] == (8988, edges["count"][guessed].sum())


def test_codexs_scores_recover_the_signs_that_its_types_leave_blank(shared):
    """Of the 17 such neurons that inhibit in another lab's run, 16 are found, and no other neuron is turned."""
    used = pd.read_csv(shared / "connectomes/flywire-p9/neurons.csv", index_col="id")
    edges = (shared / "connectomes/flywire-p9/edges.csv").read_text()
    folder = write_files(connections=edges.replace("pre,post,count", "pre_root_id,post_root_id,syn_count"))
    shutil.copy(shared / "published/codex-630/neurons.csv.gz", folder)
    signs = pd.Series({pre: count // abs(count) for (pre, _), count in counts_of(read_both(folder)).items()})
    blank = used[used.transmitter.isna() & (used.sign != 0)]
    assert pd.crosstab(blank.sign, signs[blank.index]).loc[-1].tolist() == [16, 1]
    assert (signs[blank.index[blank.sign == 1]] == 1).all()
