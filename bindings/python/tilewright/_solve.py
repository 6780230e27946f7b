"""Solving linear systems: the choice between the dense and the sparse solvers."""

from typing import Any

import scipy.sparse
from numpy.typing import ArrayLike

from ._convert import Reals
from ._dense_solve import solve_dense
from ._matrix import SparseMatrix
from ._sparse_solve import solve_sparse


def solve(
    a: Any,
    b: ArrayLike,
    *,
    tol: float | None = None,
    method: str = "auto",
    preconditioner: str = "auto",
    x0: ArrayLike | None = None,
    maxiter: int | None = None,
    restart: int | None = None,
) -> Reals:
    """Called by the C extension's `solve` for all but two plain dense arrays."""
    for name, value in ("tol", tol), ("maxiter", maxiter), ("restart", restart):
        if value is not None and not value > 0:
            raise ValueError(f"{name} must be positive, not {value}")
    may_factor = method in ("auto", "direct") and preconditioner == "auto"
    steers_iteration = x0 is not None or maxiter is not None or restart is not None
    is_sparse = isinstance(a, SparseMatrix) or scipy.sparse.issparse(a)
    if may_factor and not steers_iteration and not is_sparse:
        return solve_dense(a, b, tol)
    return solve_sparse(a, b, x0, (method, preconditioner, tol or 0, maxiter or 0, restart or 0))
