"""The sparse product, CG, BiCGSTAB and Matrix Market reading in SciPy.

serve.h describes what a worker is told and what it answers.
"""

# SciPy and threadpoolctl have no type information.
# mypy: disable-error-code="import-not-found,import-untyped"

import io
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
import threadpoolctl
from serve import JOB, serve

REAL = np.float32 if JOB.get("precision") == "single" else np.float64

# A function to time, and one that turns what it returned into the result and the steps.
Work = tuple[Callable[[], Any], Callable[[Any], tuple[Any, int]]]


def load_matrix() -> Any:
    arrays = (
        np.fromfile(JOB["values"], REAL),
        np.fromfile(JOB["columns"], np.int32),
        np.fromfile(JOB["starts"], np.int32),
    )
    matrix = scipy.sparse.csr_array(arrays, shape=(int(JOB["rows"]), int(JOB["cols"])))
    _, _, block = JOB["variant"].partition("blocks=")
    return matrix.tobsr((int(block), int(block))) if block else matrix


def multiply(x: Any) -> Work:
    matrix = load_matrix()
    return lambda: matrix @ x, lambda y: (y, 0)


def solve(b: Any) -> Work:
    matrix = load_matrix()
    method = getattr(scipy.sparse.linalg, JOB["method"])
    limits = {"rtol": float(JOB["tolerance"]), "maxiter": int(JOB["max_iterations"])}

    def run() -> tuple[Any, int]:
        inverse = 1 / matrix.diagonal()
        jacobi = scipy.sparse.linalg.LinearOperator(matrix.shape, inverse.__mul__, dtype=REAL)
        iterations: list[None] = []
        x, _ = method(matrix, b, M=jacobi, callback=lambda _: iterations.append(None), **limits)
        return x, len(iterations)

    return run, lambda outcome: outcome


def read(x: Any) -> Work:
    # The first call loads the reader's library, whose threads can be limited only from then on.
    scipy.io.mmread(io.StringIO("%%MatrixMarket matrix array real general\n1 1\n1\n"))
    return lambda: scipy.io.mmread(JOB["path"]), lambda matrix: (matrix @ x, 0)


def main() -> None:
    tasks = {"multiply": multiply, "solve": solve, "read": read}
    work, finish = tasks[JOB["task"]](np.fromfile(JOB["vector"], REAL))
    threadpoolctl.threadpool_limits(int(JOB["threads"]))
    outcome = None

    def run() -> None:
        nonlocal outcome
        outcome = None  # so that the next result can take its memory
        outcome = work()

    def store() -> int:
        result, steps = finish(outcome)
        np.memmap(JOB["result"], REAL, "r+")[:] = result
        return steps

    serve(f"SciPy {scipy.__version__}", run, store)


if __name__ == "__main__":
    main()
