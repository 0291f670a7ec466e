"""The `flylock` command: a thin layer over the Python API."""

from flylock.package.siblings import own_packages_first

with own_packages_first():
    from flylock.cli.application import main

__all__ = ["main"]
