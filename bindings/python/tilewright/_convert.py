"""Turns the caller's arrays into those that the C library takes, without changing a value."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, DTypeLike, NDArray

Reals = NDArray[np.floating[Any]]
Precision = np.dtype[np.floating[Any]]

_FORMATS = {"csr": 0, "csc": 1, "coo": 2}  # as tw_sparse_format numbers them


def real_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """The values as an array of booleans, integers or floats."""
    if np.ma.isMaskedArray(values):
        raise TypeError(f"{name} is a masked array; choose values for the gaps with .filled()")
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise TypeError(f"{name} is complex; only real numbers are supported")
    if array.dtype.kind not in "biuf":
        found = f"{type(values).__name__} of {array.dtype}"
        raise TypeError(f"{name} must be a dense array of real numbers, not a {found}")
    return array


def precision_for(*dtypes: DTypeLike) -> Precision:
    """Single precision where NumPy would compute in that or less; otherwise double."""
    common = np.result_type(*dtypes)
    return np.dtype(np.float32 if common.kind == "f" and common.itemsize <= 4 else np.float64)


def native_array(array: NDArray[Any], precision: Precision, name: str) -> Reals:
    """An aligned array in this precision with exactly these values, copied only if need be."""
    if array.dtype == precision and array.flags.aligned:
        return array
    with np.errstate(over="ignore", invalid="ignore"):
        native = array.astype(precision)
        # NumPy calls int64 to float64 safe, which it is not.
        is_wider = array.itemsize < precision.itemsize or array.dtype == precision
        if not is_wider and not np.array_equal(native.astype(array.dtype), array, equal_nan=True):
            raise ValueError(
                f"{name} has {array.dtype} values that {precision} cannot hold exactly; "
                f"round them with .astype('{precision}')"
            )
    return native


def plain_array(array: NDArray[Any], precision: Precision, name: str) -> Reals:
    """The same in C or Fortran order."""
    native = native_array(array, precision, name)
    return native if native.flags.forc else native.copy()


def check_operand(array: NDArray[Any], rows: int, name: str) -> None:
    if array.ndim not in (1, 2) or array.shape[0] != rows:
        raise ValueError(f"{name} has shape {array.shape}, but must be ({rows},) or ({rows}, k)")


def check_out(out: object, shape: tuple[int, ...], precision: Precision) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if not np.can_cast(precision, out.dtype):
        raise TypeError(f"out is {out.dtype}, which cannot hold the {precision} result")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the result has {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def as_scipy(matrix: Any) -> Any:
    """A sparse or dense matrix as a real SciPy one in CSR, CSC or COO."""
    if not scipy.sparse.issparse(matrix):
        matrix = real_array(matrix, "the matrix")
    if matrix.ndim != 2:
        raise ValueError(f"the matrix must have two dimensions, not shape {matrix.shape}")
    if isinstance(matrix, np.ndarray):
        dense = plain_array(matrix, precision_for(matrix.dtype), "the matrix")
        return scipy.sparse.coo_array(dense)
    return matrix if matrix.format in _FORMATS else matrix.tocsr()


def library_arrays(matrix: Any, precision: Precision) -> tuple[object, ...]:
    """The fields of tw_sparse_arrays for a result of as_scipy."""
    if matrix.format == "coo":
        indices = matrix.row, matrix.col
    elif matrix.format == "csr":
        indices = matrix.indptr, matrix.indices
    else:
        indices = matrix.indices, matrix.indptr
    index_type = np.int32 if all(index.dtype == np.int32 for index in indices) else np.int64
    return (
        _FORMATS[matrix.format],
        *matrix.shape,
        *(np.require(index, index_type, ["ALIGNED", "CONTIGUOUS"]) for index in indices),
        plain_array(real_array(matrix.data, "the matrix"), precision, "the matrix"),
    )
