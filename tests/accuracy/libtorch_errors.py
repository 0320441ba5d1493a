#!/usr/bin/env python3
"""Score PyTorch's activations, which are LibTorch's, on the samples that tapegrad is tried on.

build/tests/accuracy/accuracy_sweep --table | python3 tests/accuracy/libtorch_errors.py
"""

import itertools
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

Numbers = NDArray[np.float64]

# The activations whose name or defaults are not PyTorch's.
RENAMED: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
    "log_sigmoid": functional.logsigmoid,
    "threshold": partial(functional.threshold, threshold=1.0, value=0.0),
}


def worst_error(got: torch.Tensor, high: Numbers, low: Numbers, floor: Numbers | float) -> float:
    """The largest error in ULPs against the truth high + low, as in measure.cpp."""
    limits = torch.finfo(got.dtype)
    error = np.abs(got.detach().double().numpy() - high - low)
    size = np.maximum(np.abs(high), floor)
    last_place = np.ldexp(limits.eps / 2, np.frexp(np.maximum(size, limits.tiny))[1])
    ulps = np.where((size < limits.tiny) & (error <= limits.tiny), 0, error / last_place)
    return float(np.nan_to_num(ulps, nan=np.inf, posinf=np.inf)[size <= limits.max].max())


def main() -> None:
    np.seterr(all="ignore")
    print("LibTorch", torch.__version__, torch.backends.cpu.get_cpu_capability())
    rows = (line.split() for line in sys.stdin)
    for (name, dtype), group in itertools.groupby(rows, key=lambda row: row[:2]):
        xs, value, value_low, slope, slope_low, floor = np.array(
            [row[2:] for row in group], float
        ).T
        x = torch.tensor(xs, dtype=getattr(torch, dtype), requires_grad=True)
        y = (RENAMED.get(name) or getattr(functional, name))(x)
        (dy,) = torch.autograd.grad(y.sum(), x)
        errors = worst_error(y, value, value_low, 0), worst_error(dy, slope, slope_low, floor)
        print(f"{name:12} {dtype} value {errors[0]:<9.3g} slope {errors[1]:.3g}")


if __name__ == "__main__":
    main()
