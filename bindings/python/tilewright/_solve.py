"""Solving linear systems."""

import logging
from typing import Any, Literal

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

_log = logging.getLogger("tilewright")


class SolveError(np.linalg.LinAlgError):
    """The matrix is singular, or the tolerance was not met."""

    x: Reals
    """The best vector found for the right-hand side that failed."""

    residual: float
    """Its ||b - A x|| / ||b||."""


def solve(
    a: Any,
    b: ArrayLike,
    *,
    tol: float | None = None,
    method: Literal["auto", "cg", "minres", "bicgstab", "gmres", "direct"] = "auto",
    preconditioner: Literal["auto", "none", "jacobi", "ic", "ilu"] = "auto",
    x0: ArrayLike | None = None,
    maxiter: int | None = None,
    restart: int | None = None,
) -> Reals:
    """Return x with ||b - a @ x|| <= tol * ||b||, or raise SolveError.

    `a` is a SparseMatrix, a SciPy sparse matrix or a dense array. `b` is a vector, or a 2-D array
    with one in each column. The work is in float64, with a default `tol` of 1e-8, unless both are
    float32, where that is 1e-5. `x0` is a first guess, `maxiter` bounds the iterations over all the
    methods tried, and `restart` is that of GMRES.
    """
    for name, value in ("tol", tol), ("maxiter", maxiter), ("restart", restart):
        if value is not None and not value > 0:
            raise ValueError(f"{name} must be positive, not {value}")
    matrix, sides = _prepare_system(a, b)
    x = _first_guess(x0, sides)
    options = method, preconditioner, tol or 0, maxiter or 0, restart or 0
    for side, solution in zip(_columns(sides), _columns(x), strict=True):
        failure, *how, residual = _core.solve(matrix, side, solution, x0 is not None, *options)
        _log.info("method %s, preconditioner %s, %d iterations, residual %.2e", *how, residual)
        if failure is not None:
            error = SolveError(failure)
            error.x, error.residual = solution, residual
            raise error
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
