"""The `flylock` command: a thin layer over the Python API."""

from flylock.cli.application import main

__all__ = ["main"]
