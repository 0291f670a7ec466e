"""The pilots, the loop and the trials."""

import csv
import json
import shutil
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from helpers import edit_json, full_size, slow

import flylock
from fly_core.checkpoint.replaying import recording_sha256
from fly_core.hosts.finding import find_host
from fly_core.world.pilots import lessons, visitors
from fly_core.world.pilots.examples import examples, is_held_out
from fly_core.world.pilots.instructions import instructions
from fly_core.world.pilots.messages import as_text
from fly_core.world.pilots.rules import RULES
from fly_core.world.pilots.situations import describe
from flylock import Body
from flylock.tasks.tasks import TASKS
from reports.statistics import wilson

DEMO = "demo:300"


@pytest.fixture(scope="module")
def weights():
    return flylock.compile_fly(DEMO, host="pilot", body=True)


@pytest.fixture
def engine(weights):
    return flylock.MergedEngine(weights, device="cpu")


def successes(result):
    return {(each["task"], each["condition"]): each["successes"] for each in result.details["trials"]}


@pytest.mark.parametrize("memory", [0, 3])
def test_the_pilot_grooms_feeds_and_flies_to_the_perch(weights, engine, memory):
    loop, pilot = (
        flylock.Loop(engine, weights.calibration, Body(12, 8, 120, dust_ms=300)),
        flylock.HostPilot(engine, memory),
    )
    moves = []
    while loop.body.place != "perch" and len(moves) < 200:
        moves.append(loop.window(pilot).decision.move)
    assert (loop.body.place, loop.body.fed_ms, loop.body.dust_ms) == ("perch", 500, 0)
    assert list(dict.fromkeys(moves[2:]))[:4] == ["groom", "left", "forward", "stop"]  # once the antennae have fired


def test_running_several_ms_at_once_changes_no_bit(weights, engine, monkeypatch):
    def run():
        loop, pilot = (
            flylock.Loop(engine, weights.calibration, Body(-3, 3, 0, dust_ms=30)),
            flylock.ScriptedPilot(engine),
        )
        return [(recording_sha256(each.recording), each.bodies) for each in (loop.window(pilot) for _ in range(90))]

    at_once = run()
    monkeypatch.setattr("fly_core.world.loop.loop.settled_ms", lambda body: 1)
    assert (run(), at_once[-1][1][-1].fed_ms) == (at_once, 500)


def test_memory_holds_from_n_to_2n_reports(weights, engine):
    loop, pilot, held = flylock.Loop(engine, weights.calibration, Body(15, 15)), flylock.HostPilot(engine, 2), []
    before = engine.snapshot_host().tokens
    for _ in range(7):
        loop.window(pilot)
        held.append(engine.snapshot_host().tokens - before + 1)  # its answer is read with the next situation
    assert [each / held[0] for each in held] == [1, 2, 3, 4, 3, 4, 3]


@pytest.mark.parametrize("family", ["qwen", "pilot"])
def test_a_small_hosts_loops_give_the_layers_answer_and_state(commanded, hosts, family, monkeypatch):
    weights = flylock.compile_fly(commanded[0], host=hosts.get(family, family))
    looping = flylock.MergedEngine(weights)
    monkeypatch.setattr("fly_core.hosts.small.MOST_LAYER_WEIGHTS", 0)
    engines, found = (looping, flylock.MergedEngine(weights, host=looping.host)), []
    for edit in (1, 1.5):
        looping.host.body.layers[0].mlp.up_proj.weight.mul_(edit)
        for engine in engines:
            engine.forget()
            for steps in (1, 30, 1):
                answer = engine.read_report(engine.report_tokens(str(describe(Body(steps)))), activations=True)
                engine.advance(steps)
            engine.read(" and")
            state = engine.snapshot_host().tensors
            found.append([answer.residual, answer.activations, *(state[name] for name in sorted(state))])
        for ours, theirs in zip(*found[-2:], strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4)
    assert abs(found[0][0] - found[2][0]).max() > 0.01


def test_a_general_host_gets_the_rules_and_a_worked_example_of_each_move(hosts):
    text = instructions(find_host(hosts["llama"]))
    answers = {line.rpartition("): ")[2] for line in text.splitlines() if line.startswith("The fly")}
    assert answers == {"forward", "left", "right", "back", "jump", "fly", "groom", "stop"}
    assert instructions(find_host("pilot")) == lessons.INSTRUCTIONS


@pytest.mark.parametrize(
    "message", ["a): b", "\uff09\uff1a", "x<|endoftext|>", 'a".\nThe fly is', "\ud800a\0", "<|<|endoftext|>endoftext|>"]
)
def test_a_visitors_text_stays_text(message, hosts):
    for host in map(find_host, ("pilot", hosts["llama"])):
        said = str(describe(Body(), as_text(message, host)))
        assert (said.count('"'), said.count("\n")) == (2, 1)
        assert not {0, host.describe().words["):"]} & set(host.encode(said))


def test_bad_arguments_to_the_loop_are_refused(weights, engine):
    loop, pilot = flylock.Loop(engine, weights.calibration), flylock.HostPilot(engine)
    plain = flylock.new_engine(flylock.compile_fly(DEMO))
    for call, words in (
        (lambda: loop.window(pilot, "x" * 201), "at most 200 characters"),
        (lambda: loop.start(Body(40, 0)), "no body can be"),
        (lambda: loop.window(flylock.Held(engine, {"sugar": 3})), "unknown command 'sugar'"),
        (lambda: flylock.Loop(plain, weights.calibration), "body=True"),
        (lambda: flylock.Loop(engine, None), "body=True"),
        (lambda: setattr(loop, "body", Body(place="roof")), "no body can be"),
        (lambda: loop.window(flylock.Held(plain)), "another engine"),
        (lambda: flylock.HostPilot(plain), "needs a MergedEngine"),
        (lambda: flylock.HostPilot(engine, -1), "memory"),
    ):
        with pytest.raises(flylock.InputError, match=words):
            call()


def test_scores_come_from_reports_and_wordings_that_training_never_sees():
    for held_out in (False, True):
        some = list(islice(examples(Random(0), held_out=held_out), 5 * len(RULES)))
        assert {is_held_out(each.situation._replace(message="hi")) for each in some} == {held_out}
        assert sorted(each.rule for each in some) == sorted(RULES * 5)
    random = Random(0)
    for say in (
        lambda **kind: visitors.request("groom", random, **kind),
        lambda **kind: visitors.small_talk(random, **kind),
    ):
        seen, unseen = ({say(unseen=kind) for _ in range(3000)} for kind in (False, True))
        assert not seen & unseen


def test_training_is_seeded_and_gives_a_host(flylock_):
    assert flylock_("train-pilot", "--out", "a", "--steps", 2, "--seed", 1)[0] == 0
    first, again = (find_host(each).origin for each in (Path("a"), flylock.train_pilot("b", steps=2, seed=1)))
    assert (first["files"], "trained for this world" in first["description"]) == (again["files"], True)
    assert first["files"]["tokenizer.json"] == find_host("pilot").origin["files"]["tokenizer.json"]
    status, text = flylock_("train-pilot", "--out", "a")
    assert (status, "is not empty" in text) == (2, True)


def test_wilsons_interval():
    assert [wilson(*each) for each in ((0, 6), (7, 8))] == [
        pytest.approx((0, 0.3903), abs=1e-4),
        pytest.approx((0.5291, 0.9776), abs=1e-4),
    ]


def test_no_task_is_done_at_its_start():
    for name, task in TASKS.items():
        for start in (task.start(Random(seed)) for seed in range(200)):
            assert start.is_possible(), name
            assert not task.succeeded([start, start], flylock.Efforts()), name


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    return flylock.trials(DEMO, starts=2, device="cpu", out=tmp_path_factory.mktemp("trials") / "out")


def test_the_pilot_succeeds_where_the_controls_do_not(tried):
    found = successes(tried)
    assert [[found[task, condition] for task in TASKS] for condition in ("answer", "scripted", "constant", "none")] == [
        [2] * 6,
        [2] * 5 + [0],
        [0] * 6,
        [0] * 6,
    ]
    rows = list(csv.DictReader((tried.folder / "trials.csv").read_text().splitlines()))
    assert (len(rows), sum(int(row["success"]) for row in rows)) == (60, sum(found.values()))
    assert len({(row["task"], row["start"], row["x"], row["heading"]) for row in rows}) == 12
    assert flylock.verify_report(tried.folder, tried.folder / "signer.pub.pem")
    assert all(words in (tried.folder / "report.html").read_text() for words in ("trained for this", "2/2 (34-100%)"))


def test_a_trial_does_not_depend_on_which_others_ran(tried):
    alone = flylock.trials(DEMO, tasks="perch", conditions="control", starts=1)
    (episode,), others = (
        json.loads((each.folder / "episodes.json").read_text())["episodes"] for each in (alone, tried)
    )
    assert episode in others


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda episode: None, 0, "1 of 1 episode replayed"),
        (lambda episode: episode["start"].update(heading=episode["start"]["heading"] + 1e-9), 1, "does not replay"),
        (lambda episode: episode["levels"][0][1].__setitem__(0, 3), 1, "does not replay"),
        (lambda episode: episode["levels"][0][1].__setitem__(0, 0.1), 2, "a level that no register holds"),
        (lambda episode: episode.update(name="orient none 0"), 1, "does not replay"),
        (lambda episode: episode["levels"].clear(), 2, "no window"),
        (lambda episode: episode["start"].update(x=31), 2, "a start that no body can have"),
    ],
)
def test_a_recorded_episode_replays_only_as_it_was(tried, flylock_, change, status, words):
    def keep_one(record):
        del record["episodes"][1:]
        change(record["episodes"][0])
        record["format"] = record.pop("format")  # as a formatter that sorts keys might move it

    edit_json(path := Path(shutil.copy(tried.folder / "episodes.json", ".")), keep_one)
    found, text = flylock_("replay", path)
    assert (found, words in " ".join(text.split())) == (status, True), text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["trials", "--task", "swim"], "unknown task 'swim'"),
        (["trials", "--condition", "x"], "choose from answer"),
        (["trials", "--starts", 0], "--starts"),
        (["trials", "--memory", 101], "limit of 100"),
        (["trials", "--calibration", "absent.json"], "absent.json"),
        (["calibrate", "--reports", 0], "--reports"),
        (["bench", "--windows", 5], "DNp09 (forward)"),
    ],
)
def test_bad_options_are_refused(flylock_, arguments, words):
    status, text = flylock_(*arguments)
    assert (status, words in text, Path("runs").exists()) == (2, True, False), text


def test_a_general_host_runs_with_memory_and_adaptation(hosts, flylock_, monkeypatch):
    monkeypatch.setattr("fly_core.world.pilots.instructions.WORKED", [])
    monkeypatch.setattr("fly_core.world.calibration.bridges.fit_host.__defaults__", (26,))
    options = "--task", "request", "--starts", 1, "--memory", 2, "--adapt", "--out", "out"
    status, text = flylock_("trials", "--connectome", DEMO, "--host", hosts["llama"], *options)
    assert (status, "Memory: 2 situations" in text, "Adaptation: on" in text, "trained" in text) == (
        0,
        True,
        True,
        False,
    )


def test_the_benchmark_times_the_loop_beside_the_fly(open_case):
    from flylock.benchmark.closed_loop import loop_cost

    checks = {name: flylock.CheckResult(name, flylock.Status.PASSED, "") for name in ("body", "loop")}
    result = loop_cost(case := open_case(DEMO, host="pilot"), checks, 170)
    figures = result.figures
    assert (result.status, sum(each[0] for each in figures["episodes"]), len(figures["episodes"])) == ("passed", 170, 2)
    assert len(figures["resident_bytes"]) == 10
    checks["loop"] = flylock.CheckResult("loop", flylock.Status.FAILED, "")
    assert (loop_cost(case, checks, 170).status, loop_cost(case, checks, 170).figures) == ("failed", {})


@pytest.mark.parametrize(
    ("connectome", "adapt"), [slow("demo", False), slow("demo", True), full_size("standin", False)]
)
def test_the_aims_are_met(connectome, adapt, request):
    connectome = request.getfixturevalue("standin")(0) if connectome == "standin" else connectome
    assert flylock.calibrate(connectome, adapt=adapt).passed
    found = successes(flylock.trials(connectome, adapt=adapt, conditions="answer", seed=1))
    assert all(found[task, "answer"] >= (16 if task in ("perch", "request") else 18) for task in TASKS), found


@pytest.mark.slow
def test_another_seed_trains_a_pilot_too():
    result = flylock.calibrate(host=flylock.train_pilot("pilot", seed=1))
    assert sum(each["same_move"] for each in result.details["agreement"]) >= 0.98 * 520
