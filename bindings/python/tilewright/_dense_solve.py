"""The dense solve: conversions, and the details that only some callers want."""

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._convert import Reals, native_array, precision_for, real_array
from ._outcome import SUMMARY, failure, is_logged, log


def solve_dense(a: ArrayLike, b: ArrayLike, tol: float | None) -> Reals:
    matrix, sides = real_array(a, "the matrix"), real_array(b, "b")
    precision = precision_for(precision_for(matrix.dtype), sides.dtype)
    matrix = native_array(matrix, precision, "the matrix")
    sides = native_array(sides, precision, "b")
    logged, is_stack = is_logged(), matrix.ndim > 2 or sides.ndim > 2
    x, refinements, *details = _core.solve_dense(matrix, sides, logged and not is_stack)
    if tol is None and not logged:
        return x
    residual = _largest_residual(matrix, x, sides)
    if is_stack:
        log.info("method direct, on a stack; largest residual %.2e", residual)
    else:
        message = f"{SUMMARY}; factors in %s, reciprocal condition %.2e, backward error %.2e"
        log.info(message, "direct", "none", refinements, residual, *details)
    if tol is not None and not residual <= tol:
        message = f"rounding leaves a residual of {residual:.2e}, above the tolerance of {tol:g}"
        raise failure(message, x, residual)
    return x


def _largest_residual(a: Reals, x: Reals, b: Reals) -> float:
    """In float64, and through hypot, so that neither rounding nor overflow hides an error."""
    if b.ndim == 1:
        x, b = x[..., None], b[:, None]
    with np.errstate(all="ignore"):
        errors = np.hypot.reduce(b - _core.matmul(a, x.astype(float)), axis=-2)
        sizes = np.hypot.reduce(b, axis=-2, dtype=float)
        return float(np.max(errors / np.where(sizes > 0, sizes, 1), initial=0))
