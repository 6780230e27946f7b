"""Sparse matrix products and solvers that move less data."""

from ._core import VERSION, set_threads, threads
from ._matrix import SparseMatrix
from ._solve import SolveError, solve

__all__ = ["SolveError", "SparseMatrix", "set_threads", "solve", "threads"]
__version__ = VERSION
