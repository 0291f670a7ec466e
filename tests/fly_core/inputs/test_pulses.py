"""Rows of a stimulus that have a duration or an end."""

import pandas as pd
import pytest
from input_helpers import FOLDER, write_five, written, written_workbook

from fly_core.inputs.stimulus import read_stimulus
from flylock import InputError
from references.neurons.experiment import read_experiment


def levels_on_both_sides(path):
    ours = [(write.step, write.target, write.level) for write in read_stimulus(path, write_five())]
    changes = read_experiment(FOLDER, path, False).changes
    assert ours == sorted((step, *each) for step, levels in changes.items() for each in levels.items())
    return ours


def stimulus(column, *rows):
    return written("pulse.csv", "\n".join([f"time_ms,target,level,{column}", *rows]))


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        *((name, "20") for name in ("duration_ms", "Duration (ms)", "durationMs", "pulse width [ms]", "length_msec")),
        *((name, "25") for name in ("end_ms", "stop_ms", "t_stop (ms)", "End time in ms", "off_ms", "time_end_ms")),
        ("duration_s", "0.02"),
        ("end (sec)", "0.025"),
        ("duration (µs)", "20000"),
        ("duration_steps", "200"),
        ("duration", "20 ms"),
        ("durations", "20ms"),
        ("stop", "0.025s"),
        ("duration_ms,end_ms", "20,25"),
    ],
)
def test_a_pulse_ends(column, cell):
    assert levels_on_both_sides(stimulus(column, f"5,id:1,15,{cell}")) == [(50, "id:1", 15), (250, "id:1", 0)]


def test_pulses_among_other_rows():
    rows = "10,id:1,7,5", "0,id:1,15,10", "0,id:1,15,10", "0,id:2,3,", "4,id:2,9,1", "5,id:2,3,", "30,id:1,2,"
    assert levels_on_both_sides(stimulus("duration_ms", *rows)) == [
        *((0, "id:1", 15), (0, "id:2", 3), (40, "id:2", 9), (50, "id:2", 3)),
        *((100, "id:1", 7), (150, "id:1", 0), (300, "id:1", 2)),
    ]


def test_pulses_from_a_workbook_and_from_parquet():
    header, rows = ["time_ms", "target", "level", "duration_ms"], [[0, "id:1", 15, 20], [1.5, "id:2", 3, None]]
    pd.DataFrame(rows, columns=header).to_parquet(parquet := written("pulse.parquet", ""))
    for path in (parquet, written_workbook("pulse.xlsx", [header, *rows])):
        assert levels_on_both_sides(path) == [(0, "id:1", 15), (15, "id:2", 3), (200, "id:1", 0)]


def test_other_columns_are_still_passed_over():
    assert levels_on_both_sides(stimulus("note,time_s,legend", "5,id:1,15,x,0.005,3")) == [(50, "id:1", 15)]


@pytest.mark.parametrize(
    ("column", "rows", "cause"),
    [
        ("duration", ["0,id:1,15,20"], "row 2: duration 20 has no unit"),
        ("durations", ["0,id:1,15,20"], "row 2: durations 20 has no unit"),
        ("offset_ms", ["0,id:1,15,20"], "column 'offset_ms' would have no effect"),
        ("end_step", ["0,id:1,15,20"], "column 'end_step' would have no effect"),
        ("stop_at", ["0,id:1,15,20"], "column 'stop_at' would have no effect"),
        ("n_steps", ["0,id:1,15,20"], "column 'n_steps' would have no effect"),
        ("hold_time", ["0,id:1,15,20"], "column 'hold_time' would have no effect"),
        ("stim_time", ["0,id:1,15,20"], "column 'stim_time' would have no effect"),
        ("period", ["0,id:1,15,20"], "column 'period' would have no effect"),
        ("Dauer (s)", ["0,id:1,15,20"], "column 'Dauer .s.' would have no effect"),
        ("Rate (Hz)", ["0,id:1,15,20"], "would have no effect; a stimulus sets levels"),
        ("duration_ms", ["0,id:1,15,0"], "row 2: by duration_ms, the row does not end after it starts"),
        ("end_ms", ["30,id:1,15,20"], "does not end after it starts"),
        ("duration_ms", ["0,id:1,15,0.25"], "not a multiple of the 0.1 ms step"),
        ("duration_ms,end_ms", ["5,id:1,15,20,20"], "duration_ms and end_ms disagree"),
        ("duration_ms", ["0,id:1,15,20", "10,ID:1,15,20"], "row 3: id:1 is set while the pulse of row 2 lasts"),
        ("duration_ms", ["0,id:1,15,20", "0,id:1,15,"], "row 3: id:1 starts with row 2, but ends at another time"),
        ("duration_ms", ["0,id:1,5,", "10,id:1,9,5", "15,id:1,7,5"], "row 4: .* at 0 or at the level of row 2"),
    ],
)
def test_what_is_not_plain_is_refused(column, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_stimulus(stimulus(column, *rows), write_five())
