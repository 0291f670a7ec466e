"""Each published form loads as it is downloaded, and a folder that is not recognised says what it holds."""

import re
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from connectome_helpers import counts_of, read_both, sources_of, write_files

import flylock
from fly_core.connectomes.folders import would_be_confused_by
from fly_core.connectomes.groups import named_targets, roles
from fly_core.connectomes.sources import find_source
from flylock import InputError

A, B, C = 720575940600000001, 720575940600000003, 720575940600000005
CODEX_ROWS = "pre_root_id,post_root_id,neuropil,syn_count,nt_type\n{},{},GNG,{},\n"
BODIES, WEIGHTS = "bodyId,type,instance\n1,a,a_L\n2,b,b(x_L)\n", "bodyId_pre,bodyId_post,weight\n1,2,30\n"
BY_REGION = "bodyId_pre,bodyId_post,roi,weight\n1,2,EB,20\n1,2,FB,5\n"


@pytest.mark.parametrize(
    ("case", "types", "sides", "counts", "guesses"),
    [
        ("codex-current", ["DNp09", "X1", ""], ["L", "R", "L"], {(A, B): 300, (B, C): -9, (C, A): -7}, 0),
        ("codex-banc", ["DNp09", "X1"], ["L", "R"], {(A, B): 300, (B, A): -7}, 0),
        ("neuprint", ["a", "b"], ["L", "R"], {(101, 102): 300}, 2),
        ("signed-edges", ["", ""], ["", ""], {(1, 2): 120, (2, 1): -30}, 0),
    ],
)
def test_a_download_loads_and_verifies(shared, case, types, sides, counts, guesses):
    connectome = read_both(shared / "cases" / case)
    assert connectome.types.tolist() == types
    assert connectome.sides.tolist() == sides
    assert counts_of(connectome) == counts
    assert sources_of(connectome)["guess"][0] == guesses
    assert flylock.verify(shared / "cases" / case, ms=50, only="lockstep", host="tiny").passed


def test_codexs_classes_give_the_tastes(shared):
    connectome = read_both(shared / "cases/codex-current")
    assert named_targets(connectome)["bitter"].tolist() == [2]
    assert connectome.superclasses.tolist() == ["descending", "central", "sensory"]
    assert connectome.classes.tolist() == ["", "", "gustatory"]


def test_the_real_codex_tables_load_with_their_types(shared):
    folder = Path(shutil.copytree(shared / "published/codex-783", "codex", copy_function=shutil.copyfile))
    folder.chmod(0o755)
    mn9 = 720575940660219265
    write_files(folder, **{"connections_princeton.csv.gz": CODEX_ROWS.format(720575940598267657, mn9, 12)})
    connectome = read_both(folder)
    assert len(connectome) == 139_255
    assert counts_of(connectome) == {(720575940598267657, mn9): -12}
    assert (connectome.types != "").sum() == len(pd.read_csv(folder / "consolidated_cell_types.csv.gz"))
    assert mn9 in connectome.ids[roles(connectome)["proboscis"]]
    assert len(named_targets(connectome)["bitter"]) == 65
    assert sum(sources_of(connectome)[source][0] for source in ("guess", "scores")) == 19_658


def test_a_verified_transmitter_overrules_a_predicted_one_and_may_be_any_word():
    neurons = "Root ID,Predicted NT type,Verified NT type\n1,ACH,gaba\n2,GABA,some peptide\n"
    folder = write_files(neurons=neurons, connections=CODEX_ROWS.format(1, 2, 5) + "2,1,GNG,6,\n")
    connectome = read_both(folder)
    assert counts_of(connectome) == {(1, 2): -5, (2, 1): -6}
    assert connectome.signs["disagreeing"] == 1


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"traced-neurons": BODIES, "traced-roi-connections": BY_REGION}, 25),
        ({"neurons": BODIES, "roi-connections": BY_REGION, "total-connections": WEIGHTS}, 30),
        ({"neurons": BODIES, "edges": BY_REGION}, 25),
        ({"neurons": BODIES, "connections": BY_REGION}, 25),
        ({"neuron_df": BODIES, "conn_df": BY_REGION, "ids": "bodyId\n1\n"}, 25),
    ],
)
def test_neuprints_tables_under_any_name(files, count):
    connectome = read_both(write_files(**files))
    assert counts_of(connectome) == {(1, 2): count}
    assert connectome.sides.tolist() == ["L", ""]


def test_neuprints_consensus_is_not_overruled_by_a_prediction():
    bodies = "bodyId,type,consensusNt,predictedNt\n1,a,unclear,gaba\n2,b,,gaba\n"
    connectome = read_both(write_files(neurons=bodies, edges=WEIGHTS + "2,1,7\n"))
    assert counts_of(connectome) == {(1, 2): 30, (2, 1): -7}


def test_one_of_several_connections_files_is_chosen_by_name():
    files = {f"connections_{name}.csv.gz": CODEX_ROWS.format(1, 2, n) for name, n in (("a", 7), ("a_no_threshold", 8))}
    folder = write_files(neurons="root_id,nt_type\n1,ACH\n2,\n", **files)
    with pytest.raises(InputError, match=r"connections_a\.csv\.gz and connections_a_no_threshold.*--connectome"):
        find_source(folder)
    assert [counts_of(read_both(folder / name))[1, 2] for name in files] == [7, 8]
    assert ["leaves weak pairs out" in find_source(folder / name).description for name in files] == [True, False]

    model = flylock.build(folder / "connections_a_no_threshold.csv.gz", out="model")
    assert flylock.audit(model).passed
    assert flylock.verify(model=model, ms=20, only="lockstep", host="tiny").passed


@pytest.mark.parametrize(("named", "count"), [("", 5), ("edges.csv", 5), ("edges_v2.csv", -5), ("edges_v3.csv", 5)])
def test_a_named_connections_file_gets_the_neuron_table_of_the_same_name(named, count):
    exciting, inhibiting = "id,sign\n1,1\n", "id,sign\n1,-1\n"
    write_files(neurons=exciting, neurons_v2=inhibiting, neurons_old=inhibiting, neurons_to_excite_v3=inhibiting)
    folder = write_files(**dict.fromkeys(("edges", "edges_v2", "edges_v3"), "pre,post,count\n1,1,5\n"))
    assert counts_of(read_both(folder / named)) == {(1, 1): count}


def test_a_malformed_neuron_table_of_the_same_name_is_not_passed_over():
    folder = write_files(neurons="id\n1\n", neurons_v2="cell\n1\n", edges_v2="pre,post,count\n1,1,5\n")
    with pytest.raises(InputError, match=r"neurons_v2\.csv, row 1: no column named 'id'"):
        read_both(folder / "edges_v2.csv")


def test_plain_tables_load_beside_what_they_were_made_from():
    write_files(**{"traced-neurons": BODIES, "traced-total-connections": WEIGHTS})
    folder = write_files(neurons="id\n1\n2\n", edges="pre,post,count\n2,1,4\n")
    write_workbook(folder / "neurons.xlsx", neurons=[["id"], [1], [2], [3]])
    connectome = read_both(folder)
    assert len(connectome) == 2
    assert counts_of(connectome) == {(2, 1): 4}


def test_damaged_totals_are_not_replaced_by_the_table_by_region():
    folder = write_files(
        **{"traced-neurons": BODIES, "traced-roi-connections": BY_REGION, "traced-total-connections": ""}
    )
    with pytest.raises(InputError, match=r"traced-total-connections\.csv: the file is empty"):
        read_both(folder)


def test_shius_repository_holds_two_versions():
    versions = {
        "2023_03_23_connectivity_630_final.parquet": ("2023_03_23_completeness_630_final", 630),
        "Connectivity_783.parquet": ("Completeness_783", 783),
    }
    for connections, (neurons, id_) in versions.items():
        folder = write_files(**{neurons: f",Completed\n1,True\n{id_},True\n"})
        rows = {"Presynaptic_ID": [1], "Postsynaptic_ID": [id_], "Excitatory x Connectivity": [4]}
        pd.DataFrame(rows).to_parquet(folder / connections)
    for connections, (_, id_) in versions.items():
        connectome = read_both(folder / connections)
        assert counts_of(connectome) == {(1, id_): 4}
        assert sources_of(connectome) == {"guess": (0, 0), "signed counts": (2, 4)}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no connectome here: it is empty"),
        ({"cells": "a\n", "export.zip": ""}, "no connectome here: it holds cells.csv, export.zip (unpack"),
        ({"neurons": "root_id,nt_type\n", "names": "a\n"}, "connections*.csv.gz is missing; it holds names.csv, neur"),
        ({"connections": CODEX_ROWS}, "neurons.csv.gz is missing; it holds connections.csv"),
        ({"traced-total-connections": WEIGHTS}, "traced-neurons.csv is missing"),
        ({"neurons": "id\n1\n", "links": "pre,post,count\n"}, ".feather) is missing; it holds links.csv, neurons.csv"),
    ],
)
def test_a_folder_that_is_not_recognised_says_what_it_holds(files, message):
    with pytest.raises(InputError, match=re.escape(message)):
        find_source(write_files(**files))


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)


def test_plain_tables_load_from_workbooks():
    folder = write_files()
    neurons = [["My neurons"], [], ["ID", "Type", "Sign"], [str(A), "a", -1], [2, 12, None]]
    write_workbook(folder / "neurons.xlsx", notes=[["checked by", "nobody"]], neurons=neurons)
    write_workbook(folder / "edges.xlsx", edges=[["pre", "post", "count"], [str(A), 2, 1200], [2, str(A), 3]])
    connectome = read_both(folder)
    assert counts_of(connectome) == {(A, 2): -1200, (2, A): 3}
    assert connectome.types.tolist() == ["12", "a"]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"one": [["note"], ["id"], [1], [A]]}, "neurons.xlsx, row 4: id 7.205759406e+17 has been rounded"),
        ({"old": [["id"], [1]], "new": [["id"], [2]]}, "both the sheets 'old' and 'new' could be meant"),
        ({"one": [["neuron"], [1]]}, "no column named 'id'"),
        ({"one": [["id"], [1], ["#N/A"]]}, "the cell A3 holds an error"),
        ({}, "the workbook is empty"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused(sheets, message):
    folder = write_files(edges="pre,post,count\n")
    write_workbook(folder / "neurons.xlsx", **sheets)
    with pytest.raises(InputError, match=re.escape(message)):
        read_both(folder)


def test_a_damaged_workbook_is_named():
    with pytest.raises(InputError, match=r"neurons\.xlsx: not a whole workbook"):
        read_both(write_files(edges="pre,post,count\n", **{"neurons.xlsx": "id\n1\n"}))


@pytest.mark.parametrize(
    ("files", "confused"),
    [({"traced-neurons": BODIES, "traced-total-connections": WEIGHTS}, True), ({"edges.png": ""}, False)],
)
def test_which_folders_a_studys_neuron_table_would_confuse(files, confused):
    assert would_be_confused_by(write_files(**files), "neurons.parquet") == confused
