"""How the sparse and the dense solves tell their outcome."""

import functools
import logging
from typing import NoReturn

import numpy as np

from ._convert import Reals

log = logging.getLogger("tilewright")
SUMMARY = "method %s, preconditioner %s, %d iterations, residual %.2e"
is_logged = functools.partial(log.isEnabledFor, logging.INFO)


class SolveError(np.linalg.LinAlgError):
    """The matrix is singular, or the tolerance was not met."""

    __module__ = "tilewright"

    x: Reals
    """The best vector found for the right-hand side that failed. From a dense solve, all of x."""

    residual: float
    """Its ||b - A x|| / ||b||."""


def failure(message: str, x: Reals, residual: float) -> SolveError:
    error = SolveError(message)
    error.x, error.residual = x, residual
    return error


def raise_singular(message: str, b: Reals) -> NoReturn:
    """Called by the C extension. A failed dense factorisation finds nothing better than zero."""
    raise failure(message, np.zeros_like(b), float(b.any()))
