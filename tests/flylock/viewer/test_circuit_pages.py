"""The circuits' page in Chromium, served and exported. A test fails on any console error."""

import base64
import json
import re

import gymnasium
import numpy as np
import pytest
from circuit_helpers import STORED_RUN, tiny
from viewer_helpers import static_server
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import flylock
from fly_core.circuits.model import Player
from properties.mutants.circuit_checks import inputs_for

expect = pytest.importorskip("playwright.sync_api").expect

RUN_ALONE = """async ([file, inputs, restart]) => {
  const engine = await (await import("./local.js")).localEngine(await (await import("./circuit.js")).loadCircuit(file));
  const answers = [];
  for (const shown of inputs) answers.push(await engine.ask({ restart: restart || !answers.length, shown }));
  return [engine.where, answers.map(({ v }) => [...v]), answers.map(({ outputs }) => outputs)];
}"""


def paused_at(page, url):
    page.emulate_media(reduced_motion="reduce")
    page.goto(url)
    expect(page.locator("#telling")).not_to_be_empty()
    return page.locator("#telling")


def pixels(page, selector):
    return page.locator(selector).first.evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize("name", ["cartpole", "xox"])
def test_an_export_computes_what_python_does_with_and_without_webgpu(page, name):
    run = tiny(name, conditions=["connectome", "no edges"]).folder
    inputs = inputs_for(name).reshape(-1, 9)
    with static_server(flylock.export_circuit(run, "page")) as url:
        for where in ("on WebGPU", "in JavaScript"):
            paused_at(page, url)
            expect(page.locator("#status")).to_contain_text(where)
            for path in run.glob("*.safetensors"):
                found, states, outputs = page.evaluate(RUN_ALONE, [path.name, inputs.tolist(), name == "xox"])
                player = Player(model := flylock.load_circuit(path), 1)
                for shown, v, output in zip(inputs, states, outputs, strict=True):
                    (player := Player(model, 1) if name == "xox" else player).show(shown[None])
                    assert v == pytest.approx(player.v[:, 0].tolist(), abs=1e-5)
                    assert output == pytest.approx(player.outputs()[0], abs=1e-4)
                assert (where in found, np.any(states)) == (True, True)
            page.add_init_script("delete Navigator.prototype.gpu")


def test_the_cart_is_gymnasiums_and_falls_without_its_gains(page):
    cart, pushes = gymnasium.make("CartPole-v1").unwrapped, [1, 1, 0, 1, 0, 0, 0, 1]
    cart.reset(seed=0)
    with flylock.serve(STORED_RUN, port=0) as viewer:
        telling, start = paused_at(page, viewer.url), cart.state.tolist()
        list(map(cart.step, pushes))
        script = "async ([start, pushes]) => pushes.reduce((await import('./cartpole.js')).pushed, start)"
        assert page.evaluate(script, [start, pushes]) == pytest.approx(cart.state, rel=1e-12)
        expect(page.locator("#labels")).to_contain_text("synthetic wiring")
        neurons, tuned = pixels(page, "#groups > :last-child canvas"), page.inner_text("#angle-gain")
        page.click("#left")
        for _ in range(3):
            page.click("#step")
        expect(telling).to_contain_text("Step 4:")
        assert pixels(page, "#groups > :last-child canvas") != neurons
        page.press("#groups canvas", "ArrowRight")
        expect(page.locator("#neuron")).to_contain_text("type OCG01, side L")
        page.click("#again")
        page.click("#play")
        expect(telling).to_contain_text(re.compile(r"Step ([4-9]\d|\d{3,}): 0\.\d+ m from the centre"))
        for gain in ("angle", "rate"):
            page.press(f"#{gain}", "Home")
        expect(telling).to_contain_text("the pole fell")
        page.click("#tuned")
        expect(page.locator("#angle-gain")).to_have_text(tuned)
        page.goto("about:blank")


def test_a_game_of_tic_tac_toe_gets_the_models_own_moves(page):
    run, board = tiny("xox").folder, np.zeros((1, 9), int)
    model = flylock.load_circuit(run / "circuit-connectome-0.safetensors")
    with flylock.serve(run, port=0) as viewer:
        telling, squares = paused_at(page, viewer.url), page.locator("#board button span")
        page.select_option("#first", "circuit")
        for _ in range(2):
            board[0, Player(model, 1).act(board)] = 1
            expect(squares).to_have_text([["", "O", "X"][mark] for mark in board[0]])
            squares.nth(int((board[0] == 1).argmax())).locator("..").click()  # a taken square does nothing
            board[0, square := int(board[0].argmin())] = 2
            squares.nth(square).locator("..").click()
        for square in range(9):
            squares.nth(square).locator("..").click()
        expect(telling).to_have_text(re.compile("You win|The circuit wins|A draw"))


def test_recall_trials_are_played_to_their_answer(page):
    with flylock.serve(tiny("recall", conditions=["connectome", "no edges"]).folder, port=0) as viewer:
        telling = paused_at(page, viewer.url)
        page.select_option("#model", index=1)
        page.select_option("#cue", "B")
        page.click("#play")
        expect(telling).to_contain_text(re.compile(r"Cue B: it answers [AB]\. Right so far: \d+ of [1-9]"))
        page.goto("about:blank")


def test_the_platformer_shows_what_the_eye_sees(page):
    with flylock.serve(tiny("platformer").folder, port=0) as viewer:
        telling, retina = paused_at(page, viewer.url), "canvas[aria-label='What the eye sees']"
        page.select_option("#level", index=2)
        page.click("#step")
        expect(telling).to_have_text("Decision 2.")
        seeing = pixels(page, retina)
        page.check("#blind")
        page.click("#step")
        expect(telling).to_have_text("Decision 3.")
        assert (pixels(page, retina) != seeing, page.locator("meter").count()) == (True, 7)


def test_the_socket_steps_the_saved_model_and_refuses_anything_else():
    name, shown = "circuit-connectome-240.safetensors", [0.5, -0.4, 0.03, 0.2, 1, 1, 1, 1, 1]
    player = Player(flylock.load_circuit(STORED_RUN / name), 1)
    bad = [
        {"shown": shown},
        {"model": "../results.json"},
        {"model": name, "shown": [1]},
        {"model": name, "shown": [np.nan] * 9},
        [],
        "x",
    ]
    with flylock.serve(STORED_RUN, port=0) as viewer:
        with connect(address := viewer.url.replace("http", "ws") + "live") as socket:
            for request in ({"model": name}, {}):
                socket.send(json.dumps(request | {"shown": shown}))
                player.show(np.array([shown]))
                assert base64.b64decode(json.loads(socket.recv())["v"]) == player.v.numpy().tobytes()
        for message in (*map(json.dumps, bad), "{", b"bytes"):
            with connect(address) as socket, pytest.raises(ConnectionClosed, match="1008"):
                socket.send(message)
                socket.recv()
