"""The sparse matrix: all of it that is not on the path of a plain product."""

from __future__ import annotations

from typing import Any

import scipy.sparse
from numpy.typing import ArrayLike

from . import _core
from ._convert import (
    Precision,
    Reals,
    as_scipy,
    check_operand,
    check_out,
    library_arrays,
    plain_array,
    precision_for,
    real_array,
)


class SparseMatrix(_core.Matrix):
    """A compressed copy of a SciPy sparse matrix or a dense array, built for fast products.

    float32 stays float32; booleans, integers and float64 become float64. Duplicates add up.
    SciPy's iterative solvers take it as a linear operator.
    """

    # Makes NumPy leave `x @ matrix` to this class.
    __array_ufunc__ = None

    # For float64 operands of a float32 matrix: the count of updates, and a float64 copy from then.
    _double: tuple[int, SparseMatrix] | None = None

    def __new__(cls, matrix: Any) -> SparseMatrix:
        source = _to_source(matrix)
        return cls._build(source, precision_for(source.dtype))

    @classmethod
    def _build(cls, source: Any, precision: Precision) -> SparseMatrix:
        return super().__new__(cls, *library_arrays(source, precision))

    @property
    def nbytes(self) -> int:
        """The memory in use, with the transpose and the float64 copy if products needed them."""
        double = self._owner._double
        return self._nbytes + (double[1].nbytes if double else 0)

    def update(self, matrix: Any) -> None:
        """Take new values on the same pattern, once other threads' calls have ended."""
        source = _to_source(matrix)
        if source.shape != self.shape:
            raise ValueError(f"the new values have shape {source.shape}, not {self.shape}")
        self._update(*library_arrays(source.T if self._is_view else source, self.dtype))

    def to_scipy(self) -> Any:
        """A copy as a SciPy sparse array: CSR, or CSC for a transposed view."""
        kind = scipy.sparse.csc_array if self._is_view else scipy.sparse.csr_array
        return kind(self._export(), shape=self.shape)

    def rmatmat(self, x: ArrayLike) -> Reals:
        """A.T @ x, under the name that SciPy's linear operators look for."""
        return self.rmatvec(x)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.to_scipy(),)

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<SparseMatrix {rows} x {cols} of {self.dtype} with {self.nnz} entries>"

    @property
    def _owner(self) -> SparseMatrix:
        return self.T if self._is_view else self

    def _in_precision(self, precision: Precision) -> SparseMatrix:
        """This matrix in its own precision, or in double."""
        if precision == self.dtype:
            return self
        owner = self._owner
        double, updates = owner._double, owner._updates
        if double is None or double[0] != updates:
            double = owner._double = updates, self._build(owner.to_scipy(), precision)
        return double[1].T if self._is_view else double[1]

    def _convert_and_multiply(self, x: ArrayLike, out: Reals | None, transpose: bool) -> Reals:
        """Called by the C extension for arrays that it cannot use as they are."""
        matrix = self.T if transpose else self
        operand = real_array(x, "x")
        check_operand(operand, matrix.shape[1], "x")
        precision = precision_for(self.dtype, operand.dtype)
        if out is not None:
            check_out(out, (matrix.shape[0], *operand.shape[1:]), precision)
        result = matrix._in_precision(precision)._multiply(plain_array(operand, precision, "x"))
        if out is None:
            return result
        out[...] = result
        return out

    def _multiply_from_left(self, x: ArrayLike) -> Reals:
        """Called by the C extension for `x @ self`."""
        operand = real_array(x, "x")
        check_operand(operand.T, self.shape[0], "the transpose of x")
        return self.rmatvec(operand.T).T


def _to_source(matrix: Any) -> Any:
    return matrix.to_scipy() if isinstance(matrix, SparseMatrix) else as_scipy(matrix)
