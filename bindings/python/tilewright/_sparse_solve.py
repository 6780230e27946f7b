"""The sparse solvers, which take a dense matrix too if a keyword asks for them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._convert import (
    Reals,
    as_scipy,
    check_operand,
    library_arrays,
    plain_array,
    precision_for,
    real_array,
)
from ._matrix import SparseMatrix
from ._outcome import SUMMARY, failure, log

# method, preconditioner, tol, maxiter and restart, with 0 for a default.
Options = tuple[str, str, float, int, int]


def solve_sparse(a: Any, b: ArrayLike, x0: ArrayLike | None, options: Options) -> Reals:
    matrix, sides = _prepare_system(a, b)
    x = _first_guess(x0, sides)
    for side, solution in zip(_columns(sides), _columns(x), strict=True):
        message, *how, residual = _core.solve_sparse(
            matrix, side, solution, x0 is not None, *options
        )
        log.info(SUMMARY, *how, residual)
        if message is not None:
            raise failure(message, solution, residual)
    return x


def _prepare_system(a: Any, b: ArrayLike) -> tuple[SparseMatrix | tuple[object, ...], Reals]:
    """The matrix and the right-hand sides in one precision, the latter column by column."""
    if not isinstance(a, SparseMatrix):
        a = as_scipy(a)
    if a.shape[0] != a.shape[1]:
        raise ValueError(f"the matrix must be square, but has shape {a.shape}")
    sides = real_array(b, "b")
    check_operand(sides, a.shape[0], "b")
    precision = precision_for(precision_for(a.dtype), sides.dtype)
    columns = np.asfortranarray(plain_array(sides, precision, "b"))
    if not isinstance(a, SparseMatrix) and columns.size == a.shape[0]:
        # For a single solve the library builds the tiles only if they will pay.
        return library_arrays(a, precision), columns
    if not isinstance(a, SparseMatrix):
        a = SparseMatrix._build(a, precision)
    elif a._is_view:
        a = SparseMatrix._build(a.to_scipy(), precision)
    return a._in_precision(precision), columns


def _first_guess(x0: ArrayLike | None, sides: Reals) -> Reals:
    if x0 is None:
        return np.zeros_like(sides)
    guess = real_array(x0, "x0")
    if guess.shape != sides.shape:
        raise ValueError(f"x0 has shape {guess.shape}, but b has {sides.shape}")
    return guess.astype(sides.dtype, order="F")


def _columns(array: Reals) -> list[Reals]:
    return [array] if array.ndim == 1 else list(array.T)
