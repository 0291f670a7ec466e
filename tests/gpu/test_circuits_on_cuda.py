"""The rate engine on a GPU. None of these needs Gymnasium."""

import pytest
import torch
from circuit_helpers import as_if_trained, gradients_of, lockstep_of
from helpers import slow

import flylock
from properties.mutants.circuit_checks import inputs_for

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.mark.parametrize("experiment", flylock.CIRCUITS)
def test_float64_follows_the_gpu(experiment):
    result = lockstep_of(experiment, "cuda")
    assert result.status == "passed", result.summary


@pytest.mark.parametrize("experiment", ["recall", "xox"])
def test_its_gradients_are_the_cpus(experiment):
    model, inputs = as_if_trained(experiment), torch.tensor(inputs_for(experiment)[:2])
    expected = gradients_of(model, inputs)
    for name, found in gradients_of(as_if_trained(experiment).to("cuda"), inputs.to("cuda")).items():
        torch.testing.assert_close(found, expected[name], rtol=0, atol=1e-4 * expected[name].abs().max())


@pytest.mark.parametrize("experiment", [slow("recall"), slow("xox")])
def test_a_quick_run_passes(experiment):
    result = flylock.circuit(experiment, quick=True, seeds=1, device="cuda")
    assert (result.passed, result.device["name"]) == (True, "cuda"), result.checks
