"""The kernels compile for each supported GPU, to instructions that round as the CPU's do."""

import re

import pytest
from helpers import TESTS, run_python, slow

pytest.importorskip("triton")

# With an explicit .rn, the assembler may not contract a product and a sum either.
EXACT_FLOAT_INSTRUCTIONS = {
    "add.rn.f32",
    "sub.rn.f32",
    "mul.rn.f32",
    "cvt.rn.f32.s32",
    "cvt.rn.f32.u32",
    "setp.gt.f32",
    "selp.f32",
    "mov.f32",
}
INEXACT_MACHINE_CODE = r"\b(?:FFMA|MUFU|\w+(?:\.\w+)*\.FTZ)\b"


def compiled(folder, capability, *options):
    script = TESTS / "imitation" / "compile_ahead.py"
    process = run_python("-P", script, capability, folder, *options, TRITON_CACHE_DIR=str(folder / "cache"))
    assert process.returncode == 0, process.stderr
    ptx, machine_code = ("".join(path.read_text() for path in folder.glob(f"*.{kind}")) for kind in ("ptx", "sass"))
    instructions = set(re.findall(r"^\s*(?:@!?%p\d+\s+)?([a-z][\w.:]+)\s", ptx, re.MULTILINE))
    return ptx, instructions, machine_code


def on_floats(instructions):
    return {each for each in instructions if re.search(r"\.(b?f16|t?f32|f64)", each)}


@pytest.mark.parametrize("capability", [slow(80), slow(89), 90])
def test_no_instruction_contracts_flushes_or_approximates(tmp_path, capability):
    ptx, instructions, machine_code = compiled(tmp_path, capability)
    assert {int(target) for target in re.findall(r"\.target sm_(\d+)", ptx)} == {capability}
    # The batch size must not make another kernel, or the first-use test would not have run the one in use.
    assert sorted(re.findall(r"\.entry (\w+)", ptx)) == ["deliver_spikes", "plan_block", *["step_neurons"] * 4]
    assert {"add.rn.f32", "mul.rn.f32"} <= on_floats(instructions) <= EXACT_FLOAT_INSTRUCTIONS
    atomics = {each for each in instructions if each.startswith(("atom.", "red."))}
    assert atomics
    assert all(re.search(r"\.add\.[us](32|64)$", each) for each in atomics)
    assert "FMUL" in machine_code
    assert not re.findall(INEXACT_MACHINE_CODE, machine_code)
    assert not re.findall(r"\b(?:LDL|STL)\b", machine_code), "registers spill"


@pytest.mark.gate
@pytest.mark.slow
def test_the_scan_would_see_a_contraction(tmp_path):
    _, instructions, machine_code = compiled(tmp_path, 90, "--allow-fusion")
    assert "fma.rn.f32" in on_floats(instructions) - EXACT_FLOAT_INSTRUCTIONS
    assert re.findall(INEXACT_MACHINE_CODE, machine_code)
