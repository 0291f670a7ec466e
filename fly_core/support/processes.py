"""Calling one of our functions in a new process, which shares no memory or state with this one."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# Searching the libraries for garbage, as they load and at the exit, would take a second.
_PROGRAM = """
import atexit, gc, json, pathlib, pkgutil, sys
gc.set_threshold(100_000)
atexit.register(gc.freeze)
root, name, result = sys.argv[1:]
if root not in sys.path:
    sys.path.insert(0, root)
pathlib.Path(result).write_text(json.dumps(pkgutil.resolve_name(name)(*json.load(sys.stdin))))
"""


class ProcessError(RuntimeError):
    pass


def call_in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """The arguments and the result pass as JSON."""
    with tempfile.TemporaryDirectory(prefix="flylock-") as folder:
        result = Path(folder, "result.json")
        name = f"{function.__module__}:{function.__name__}"
        command = [sys.executable, "-P", "-c", _PROGRAM, str(ROOT), name, str(result)]
        process = subprocess.run(
            command, input=json.dumps(arguments), capture_output=True, text=True, errors="replace", check=False
        )
        if process.returncode:
            raise ProcessError("".join(process.stderr.strip().splitlines()[-1:]) or f"exit status {process.returncode}")
        return json.loads(result.read_text())
