"""Tables as people save them give the clean file's result, on both sides. Bad ones name the file, row and cause."""

import gzip
import re

import numpy as np
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest

import flylock
from fly_core.support import limits
from flylock import InputError
from properties.networks import write_table

BIG = 720575940620900446
CLEAN = {
    "neurons": f"id,type,side,transmitter\n{BIG},Alpha,L,acetylcholine\n12,Beta,R,gaba\n7,,,\n",
    "edges": f"pre,post,count\n{BIG},12,300\n12,7,20\n7,7,1\n{BIG},12,5\n",
    "stimulus": f"time_ms,target,level\n0,type:Alpha,15\n12.5,id:{BIG},3\n",
}


def write(folder, **texts):
    for name, text in (CLEAN | texts).items():
        (folder / f"{name}.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder, folder / "stimulus.csv"


def assert_clean(case):
    network, counts = case.experiment.network, [[1, 0, 0], [-20, 0, 0], [0, 305, 0]]
    assert case.connectome.ids.tolist() == case.experiment.ids.tolist() == [7, 12, BIG]
    assert case.connectome.types.tolist() == [cell.type for cell in network.cells] == ["", "Beta", "Alpha"]
    assert case.connectome.sides.tolist() == [cell.side for cell in network.cells] == ["", "R", "L"]
    assert case.connectome.counts.toarray().tolist() == network.synapses.toarray().tolist() == counts
    assert [(w.step, w.target, w.level) for w in case.writes] == [(0, "type:Alpha", 15), (125, f"id:{BIG}", 3)]
    assert case.experiment.changes == {0: {"type:Alpha": 15}, 125: {f"id:{BIG}": 3}}


def each_line(change):
    return lambda text: "".join(change(line, number) + "\n" for number, line in enumerate(text.splitlines()))


SAVED_AS = {
    "clean": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace("12.5", "12,5"),
    "Excel's separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "capital headers": each_line(lambda line, number: line if number else line.upper().replace("_", " ")),
    "other words": lambda text: (
        text.replace(",L,acetylcholine", ",left,ACh")
        .replace(",R,gaba", ",RIGHT,GABA")
        .replace("type:Alpha", "TYPE: alpha")
    ),
    "spaces": each_line(lambda line, _: " " + line.replace(",", " , ") + "\u00a0"),
    "quotes": each_line(lambda line, _: ",".join(f'"{cell}"' for cell in line.split(","))),
    "spaces after quotes": each_line(lambda line, _: ", ".join(f'"{cell}" ' for cell in line.split(","))),
    "a wrapped heading": each_line(lambda line, number: f"{line}," + ("" if number else '"checked\nby"')),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n  \n"),
    "extra columns": each_line(lambda line, number: f'{number or ""},{line},"a, b\nc"' if number else f",{line},note"),
    "trailing commas": each_line(lambda line, number: line + "," * bool(number)),
    "columns reversed": each_line(lambda line, _: ",".join(reversed(line.split(",")))),
    "a title": lambda text: 'Export of 2024-05-01; "final", by type\n\n' + text,
    "whole numbers as decimals": lambda text: (
        text.replace(",300", ",300.0").replace(",15", ",15.00").replace("\n12,", "\n12.0,")
    ),
    "every digit and an exponent": lambda text: text.replace(",300", ",3.000000000000000000e+02"),
    "a program's tenths": lambda text: text.replace("12.5", "12.500000000000002"),
    "a repeated write": lambda text: text.replace("0,type:Alpha,15\n", "0,type:Alpha,15\n" * 2),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_as_people_save_it(open_case, tmp_path, name):
    assert_clean(open_case(*write(tmp_path, **{file: SAVED_AS[name](text) for file, text in CLEAN.items()})))


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet", "feather"])
def test_other_formats(open_case, tmp_path, suffix):
    tables = {
        "Neurons": {
            "ID": pa.array([BIG, 12, None, 7], pa.uint64()),
            "type": pa.array(["Alpha", "Beta", None, None]).dictionary_encode(),
            "side": pa.array(["L", "R", None, None], pa.string_view()),
            "transmitter": [b"ACh", b"GABA", None, None],
        },
        "Edges": {
            "pre": pa.array([str(BIG), "12", "7"], pa.string_view()),
            "post": pa.array([12, 7, 7], pa.int8()),
            "count": [305.0, 20.0, 1.0],
        },
        "Stimulus": {"time_ms": [0, 12.5], "target": ["type:Alpha", f"id:{BIG}"], "level": [15, 3]},
    }
    for name, columns in tables.items():
        path = tmp_path / f"{name}.{suffix}"
        if suffix == "csv.gz":
            path.write_bytes(gzip.compress(CLEAN[name.lower()].encode()))
        else:
            (pq.write_table if suffix == "parquet" else feather.write_feather)(pa.table(columns), path)
    assert_clean(open_case(tmp_path, tmp_path / f"Stimulus.{suffix}"))


BAD = [
    ("neurons", "id,", "neuron,", "row 1: no column named 'id' (found: neuron, type, side, transmitter)"),
    ("neurons", "side,", "side,ID,", "row 1: more than one column is named 'id'"),
    ("neurons", "7,,,", "12,,,", "row 4: id 12 is repeated from row 3"),
    ("neurons", "12,Beta", ",Beta", "row 3: id is empty"),
    ("neurons", "12,Beta", "\n\ntwelve,Beta", "row 5: id 'twelve' is not a whole number"),
    ("neurons", "12,Beta", "0x12,Beta", "row 3: id '0x12' is not a whole number"),
    ("neurons", str(BIG), "7.20576E+17", "row 2: id 7.20576E+17 has been rounded"),
    ("neurons", str(BIG), f"{BIG}.0", f"row 2: id {BIG}.0 has been rounded"),
    ("neurons", str(BIG), str(2**63), f"row 2: id {2**63} does not fit"),
    ("neurons", "gaba", "gabba", "row 3: unknown transmitter 'gabba'"),
    ("neurons", "Beta", "B" * 201, "row 3: type is longer than the limit"),
    ("neurons", "Beta", "Beta,2", "row 3: 5 cells where the header has 4"),
    ("neurons", "Beta", '"Beta', "row 3: a quote is left open"),
    ("edges", "12,7,20", "12,8,20", "row 3: post 8 is not in neurons.csv"),
    (
        "edges",
        f"{BIG},12,5",
        "720575940620900000,12,5",
        "row 5: pre 720575940620900000 is not in neurons.csv; has a spreadsheet",
    ),
    ("edges", ",20", ",2.5", "row 3: count '2.5' is not a whole number"),
    ("edges", ",20", ',"1,000"', "row 3: count '1,000' is ambiguous"),
    ("edges", ",20", ",1.23E+05", "row 3: count 1.23E+05 has been rounded"),
    ("stimulus", "Alpha", "Alpha\0", "row 2: target holds a NUL character"),
    ("edges", ",20", ",", "row 3: count is empty"),
    ("edges", ",20", f",{2**24}", "row 3: count 16777216 is past the limit"),
    ("edges", ",12,5\n", ",1", "row 5: 2 cells where the header has 3"),
    ("stimulus", "type:Alpha", "type:Alpka", "row 2: no neuron has the type 'Alpka'; did you mean 'Alpha'?"),
    ("stimulus", "type:Alpha", "type:a*", "row 2: no neuron has the type 'a*'; did you mean 'Alpha'"),
    ("stimulus", "type:Alpha", "type:", "row 2: no neuron has the type ''"),
    ("stimulus", "type:Alpha", "nose", "row 2: unknown target 'nose'"),
    ("stimulus", "type:Alpha", "sugar", "row 2: target 'sugar' needs neurons of type LB3c"),
    ("stimulus", "type:Alpha", "", "row 2: target is empty"),
    ("stimulus", str(BIG), str(BIG + 1), f"row 3: no neuron has the ID {BIG + 1}"),
    ("stimulus", str(BIG), "7.20576E+17", "row 3: the target's ID 7.20576E+17 has been rounded"),
    ("stimulus", ",15", ",16", "row 2: level 16 is outside 0 to 15"),
    ("stimulus", ",15", ",1.5", "row 2: level '1.5' is not a whole number"),
    ("stimulus", "12.5", "12.55", "row 3: time_ms 12.55 is not a multiple of the 0.1 ms step"),
    ("stimulus", "12.5", "-1", "row 3: time_ms -1 is outside"),
    ("stimulus", "12.5", "1e99", "row 3: time_ms 1e99 is outside"),
    ("stimulus", "12.5", "nan", "row 3: time_ms 'nan' is not a number"),
    ("stimulus", "12.5", '"1,200"', "row 3: time_ms '1,200' is ambiguous"),
    (
        "stimulus",
        f"12.5,id:{BIG}",
        "0.0,Type:alpha",
        "row 3: type:Alpha gets level 3 at 0.0 ms, but row 2 gives it level 15",
    ),
]


@pytest.mark.parametrize(("file", "good", "bad", "message"), BAD, ids=[message[:50] for *_, message in BAD])
def test_a_bad_row_is_named(tmp_path, file, good, bad, message):
    with pytest.raises(InputError, match=re.escape(f"{tmp_path / file}.csv, {message}")):
        flylock.simulate(*write(tmp_path, **{file: CLEAN[file].replace(good, bad)}), out=tmp_path / "out")
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("neurons", "", "the file is empty"),
        ("neurons", "id,type,side,transmitter\n", "there are no neurons"),
        ("neurons", CLEAN["neurons"].encode("utf-16"), "not UTF-8"),
        (
            "neurons",
            "id,type,side,transmitter\n" + "".join(f"72057594062090{n}000,,,\n" for n in range(3)),
            "has been rounded",
        ),
        ("edges", "pre,post,count,note\n12,7,20,x\n7,12,1", "row 3: 3 cells where the header has 4"),
        ("edges", 'pre,post,count,note\n12,7,20,"\n7,12,1,"\n', "row 2: a quote is left open"),
        ("edges", "My edges\nfrom,to,n\n", "row 2: no column named 'pre' or 'post' or 'count' (found: from, to, n)"),
        ("edges", "pre\tpost\tcount\n12\t7\t2.000\n", "'2.000' is ambiguous"),
        ("stimulus", "time_ms\ttarget\tlevel\n12,5\tid:7\t1\n1.500\tid:7\t2\n", "'1.500' is ambiguous"),
        ("edges", "pre;post;count\n12;7;1.000\n", "'1.000' is ambiguous"),
        (
            "edges",
            "pre,post,count\n" + f"12,7,{2**23}\n" * 600,
            "neuron 7 receives 5,033,164,800 synapses, past the limit",
        ),
    ],
)
def test_a_bad_file_is_named(open_case, tmp_path, file, content, message):
    with pytest.raises(InputError, match=f"{file}.csv.*{re.escape(message)}"):
        open_case(*write(tmp_path, **{file: content}))


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet", "feather"])
def test_a_truncated_download_is_named(open_case, tmp_path, suffix):
    files, path = write(tmp_path), tmp_path / f"edges.{suffix}"
    (tmp_path / "edges.csv").unlink()
    if suffix == "csv.gz":
        path.write_bytes(gzip.compress(CLEAN["edges"].encode()))
    else:
        (pq.write_table if suffix == "parquet" else feather.write_feather)(
            pa.table({"pre": [7], "post": [7], "count": [1]}), path
        )
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match=f"edges.{suffix}: truncated or damaged"):
        open_case(*files)


@pytest.mark.parametrize(
    ("pre", "message"),
    [
        ([float(BIG), 7.0], "row 1: pre 7.205759406209005e+17 has been rounded"),
        ([BIG, None], "row 2: pre is empty"),
        ([[1], [2]], "holds list"),
    ],
)
def test_a_bad_typed_column_is_named(open_case, tmp_path, pre, message):
    files = write(tmp_path)
    (tmp_path / "edges.csv").unlink()
    pq.write_table(pa.table({"pre": pre, "post": [7, 7], "count": [1, 1]}), tmp_path / "edges.parquet")
    with pytest.raises(InputError, match=re.escape(message)):
        open_case(*files)


def test_missing_and_ambiguous_files_are_named(open_case, tmp_path):
    def refused(message, *files):
        with pytest.raises(InputError, match=message):
            open_case(*files)

    refused("no connectome here", tmp_path)
    refused("absent: no such folder", tmp_path / "absent")
    refused("flylock fetch malecns", "malecns")
    write(tmp_path)
    refused("absent.csv: no such file", tmp_path, tmp_path / "absent.csv")
    refused("is not a whole table of connections", tmp_path / "neurons.csv")
    (tmp_path / "edges.parquet").touch()
    refused("both edges.csv and edges.parquet", tmp_path)
    (tmp_path / "neurons.csv").unlink()
    refused("neurons.csv .* is missing", tmp_path)
    write(tmp_path)
    for path in tmp_path.glob("edges.*"):
        path.unlink()
    refused("edges.csv .* is missing", tmp_path)


def test_sizes_past_the_limits_are_refused(open_case, tmp_path):
    files = write(tmp_path)
    with (tmp_path / "edges.csv").open("ab") as file:
        file.truncate(limits.FILE_BYTES + 1)  # sparse, so it takes no room
    with pytest.raises(InputError, match=r"edges\.csv: larger than the limit"):
        open_case(*files)
    write(tmp_path)
    (tmp_path / "neurons.csv").unlink()
    pq.write_table(pa.table({"id": np.arange(limits.NEURONS + 1)}), tmp_path / "neurons.parquet")
    with pytest.raises(InputError, match=r"neurons\.parquet: more than the limit of 1,000,000 rows"):
        open_case(*files)
    for ms in (0, -1, float("nan"), 1e9, 1.05):
        with pytest.raises(InputError, match="the duration"):
            open_case("demo", ms=ms)
    with pytest.raises(InputError, match="limit of 1,000,000 neurons"):
        open_case("demo:2000000")


def test_rows_are_counted_across_batches(open_case, tmp_path):
    files = write(tmp_path)
    write_table(tmp_path / "edges.csv", ("pre", "post", "count"), [(7, 12, 1)] * 70_000 + [(7, 13, 1)])
    with pytest.raises(InputError, match="row 70002: post 13"):
        open_case(*files)
