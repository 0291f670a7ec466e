"""What a run ran on."""

import platform
from contextlib import suppress
from importlib import metadata

__version__ = "0.4.0"

LIBRARIES = (
    "torch",
    "transformers",
    "triton",
    "numpy",
    "scipy",
    "numba",
    "brian2",
    "pyarrow",
    "safetensors",
    "hypothesis",
    "distributed",
    "gymnasium",
    "stable-baselines3",
)


def versions() -> dict[str, str]:
    found = {"flylock": __version__, "python": platform.python_version(), "platform": platform.platform()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
