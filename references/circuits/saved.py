"""A saved circuit's file, read without the code that wrote it."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open


class Saved:
    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["about"])
            self.arrays: dict[str, np.ndarray] = {name: file.get_tensor(name) for name in file.offset_keys()}
        self.experiment = about["experiment"]
        self.cut = about["cut"]
        self.types = np.array(about["types"])
        self.sides = np.array(about["sides"])
        self.ids = self.arrays["ids"]
        self.pre, self.post = (self.arrays[f"model.wires.{end}"] for end in ("pre", "post"))
        self.weights = self["wires.weights"]

    def __getitem__(self, name: str) -> np.ndarray:
        """One of the model's tensors, in float64."""
        return self.arrays[f"model.{name}"].astype(np.float64)

    def has_role(self, role: str) -> np.ndarray:
        return np.isin(np.arange(len(self.ids)), self.arrays[f"roles.{role}"])

    def pairs(self, pre: np.ndarray, post: np.ndarray) -> np.ndarray:
        """One number for each connection among its neurons."""
        return pre.astype(np.int64) * len(self.ids) + post
