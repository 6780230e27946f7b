"""Sparse and dense matrix products and solvers that move less data."""

from ._core import VERSION, matmul, set_threads, solve, threads
from ._matrix import SparseMatrix
from ._outcome import SolveError

__all__ = ["SolveError", "SparseMatrix", "matmul", "set_threads", "solve", "threads"]
__version__ = VERSION
