"""The dense product: all of it that is not on the path of two arrays of one floating type."""

from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._convert import Reals, check_out, native_array, precision_for, real_array


def convert_and_multiply(a: ArrayLike, b: ArrayLike, out: Reals | None) -> Any:
    """Called by the C extension for arrays that it cannot use as they are."""
    left, right = real_array(a, "a"), real_array(b, "b")
    precision = precision_for(left.dtype, right.dtype)
    result = _core.matmul(native_array(left, precision, "a"), native_array(right, precision, "b"))
    if out is None:
        return result
    check_out(out, result.shape, precision)
    out[...] = result
    return out
