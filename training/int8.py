"""Products with a frozen matrix in 8-bit integers, which a CPU computes over twice as fast as in float32."""

import warnings
from typing import Any

import torch
from torch import Tensor


class Int8Matrix:
    """Calling it returns `rows @ weight.T`. The gradient flows to `rows` only."""

    def __init__(self, weight: Tensor) -> None:
        torch.backends.quantized.engine = "onednn"
        self.packed, self.packed_transpose = _pack_matrix(weight), _pack_matrix(weight.T.contiguous())

    def __call__(self, rows: Tensor) -> Tensor:
        return _Product.apply(rows, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Int8Matrix) -> Tensor:
        context.matrix = matrix
        return _multiply_rows(rows, matrix.packed)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _multiply_rows(gradient, context.matrix.packed_transpose), None


def _pack_matrix(weight: Tensor) -> Any:
    scales, zero_points = weight.abs().amax(1) / 127, torch.zeros(len(weight), dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):  # PyTorch deprecates quantized tensors, but has no faster kernel
        quantized = torch.quantize_per_channel(weight, scales, zero_points, 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(quantized, None)


def _multiply_rows(rows: Tensor, packed: Any) -> Tensor:
    """The kernel has one scale for all rows, whose gradients differ by orders of magnitude, so each is normalized."""
    scales = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-30)
    return torch.ops.quantized.linear_dynamic(rows / scales, packed, reduce_range=True).mul_(scales)
