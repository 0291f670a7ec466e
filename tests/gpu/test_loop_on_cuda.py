"""The closed loop on a GPU."""

import pytest
from conftest import REAL_GPU
from helpers import STORED

import flylock
from fly_core.world.loop.episodes import Recorder, replays_exactly

pytestmark = pytest.mark.usefixtures("gpu")


def test_an_episode_on_the_gpu_replays_on_the_cpu(monkeypatch):
    monkeypatch.setattr("fly_core.world.loop.loop.WINDOW_MS", 20 if REAL_GPU else 6)
    weights = flylock.load_checkpoint(STORED / "checkpoint-v2")
    engine, start = flylock.MergedEngine(weights, device="cuda"), flylock.Body(4, 2, 30, dust_ms=300)
    loop, pilot, recorder = (
        flylock.Loop(engine, weights.calibration, start),
        flylock.HostPilot(engine, 1),
        Recorder("", start),
    )
    windows = [recorder.add(loop.window(pilot)) for _ in range(100 if REAL_GPU else 2)]
    assert sum(len(window.recording.spike_steps) for window in windows) > 0
    assert replays_exactly(
        flylock.Loop(flylock.new_engine(weights, device="cpu"), weights.calibration), recorder.episode()
    )


@pytest.mark.slow
def test_the_loop_check_passes():
    result = flylock.verify(
        model=flylock.build(STORED / "walker", host="pilot", body=True, out="model"), ms=20, only=["loop"]
    )
    assert (result.passed, result.device["name"]) == (True, "cuda"), result.checks
