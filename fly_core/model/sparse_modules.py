"""Sparse weights behind the interfaces of `nn.Linear` and `nn.Embedding`."""

import warnings

import numpy as np
import torch
from scipy import sparse
from torch import nn

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")


class SparseWeight(nn.Module):
    """A matrix in three plain buffers, which move and save like any other tensor."""

    row_starts: torch.Tensor
    columns: torch.Tensor
    values: torch.Tensor

    def __init__(self, matrix: sparse.csc_array) -> None:
        super().__init__()
        rows = matrix.tocsr()
        self.shape = rows.shape
        self.register_buffer("row_starts", torch.from_numpy(rows.indptr.astype(np.int32, copy=False)))
        self.register_buffer("columns", torch.from_numpy(rows.indices.astype(np.int32, copy=False)))
        self.register_buffer("values", torch.from_numpy(rows.data))

    @property
    def weight(self) -> torch.Tensor:
        parts = self.row_starts, self.columns, self.values
        return torch.sparse_csr_tensor(*parts, self.shape, device=self.values.device, check_invariants=False)

    def to_scipy(self) -> sparse.csr_array:
        parts = tuple(part.cpu().numpy() for part in (self.values, self.columns, self.row_starts))
        return sparse.csr_array(parts, shape=self.shape)

    def extra_repr(self) -> str:
        return f"{self.shape[0]} x {self.shape[1]}, {len(self.values)} entries"


class SparseLinear(SparseWeight):
    bias = None

    @property
    def in_features(self) -> int:
        return int(self.shape[1])

    @property
    def out_features(self) -> int:
        return int(self.shape[0])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        weight = self.weight
        rows = [torch.mv(weight, row) for row in x.reshape(-1, self.in_features)]
        return (rows[0] if len(rows) == 1 else torch.stack(rows)).reshape(*x.shape[:-1], self.out_features)


class SparseEmbedding(SparseWeight):
    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        rows = [self.union(token) for token in tokens.reshape(-1, 1)]
        return torch.stack(rows).reshape(*tokens.shape, self.shape[1])

    def union(self, tokens: torch.Tensor) -> torch.Tensor:
        """One embedding with every dim that any of the tokens sets."""
        starts = self.row_starts[tokens].long()
        lengths = self.row_starts[tokens + 1] - starts
        entries = (starts - lengths.cumsum(0) + lengths).repeat_interleave(lengths)
        entries += torch.arange(len(entries), device=entries.device)
        embedding = self.values.new_zeros(self.shape[1])
        embedding[self.columns[entries]] = self.values[entries]
        return embedding
