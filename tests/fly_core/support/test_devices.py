"""Only a machine without a GPU is excused from the `cuda` check."""

import json
from pathlib import Path

import pytest
import torch
from imitation.machine import imitate_driver

import flylock

QUICK = ("verify", "--only", "lockstep", "--only", "cuda")


@pytest.mark.parametrize("driver", [None, 34, 100])
def test_without_a_gpu_cuda_is_not_run_and_excused(flylock_, monkeypatch, driver):
    imitate_driver(monkeypatch, driver)
    status, text = flylock_(*QUICK, "--out", "out")
    record = json.loads(Path("out/results.json").read_text())
    assert (status, record["checks"][flylock.CHECK_NAMES.index("cuda")]["status"], record["excused"]) == (
        0,
        "not run",
        ["cuda"],
    )
    assert (record["device"]["name"], record["device"]["gpu"]) == ("cpu", None)
    assert "nothing ran on a GPU" in text
    assert "PASSED (partial: only lockstep, cuda); cuda did not run" in text


@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", "--only", "lockstep", "--require", "cuda"),
        ("verify", "--only", "cuda"),
        ("verify", "--device", "cuda"),
        ("simulate", "--device", "cuda"),
        ("bench", "--device", "cuda"),
    ],
)
def test_asking_for_a_gpu_that_is_not_there_exits_3(flylock_, arguments):
    status, text = flylock_(*arguments)
    assert (status, "no NVIDIA driver" in text, "PASSED" in text) == (3, True, False)


@pytest.mark.parametrize(("driver", "cause"), [(0, "PyTorch"), (803, "CUDA error 803")])
def test_a_gpu_that_cannot_be_used_is_not_excused(flylock_, network, monkeypatch, driver, cause):
    imitate_driver(monkeypatch, driver)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    status, text = flylock_(*QUICK)
    assert (status, cause in text) == (3, True)
    assert flylock.simulate(*network, ms=5).record["device"]["name"] == "cpu"
