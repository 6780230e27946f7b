"""Non-oscillatory MPDATA in PyMPDATA, with the infinite gauge.

The arrays have the shape (nz, ny, nx) and a rim one cell wide. Each cell holds the Courant numbers
of the faces before it.
"""

# PyMPDATA has no type information.
# mypy: disable-error-code="import-not-found,import-untyped"

from importlib.metadata import version
from typing import Any

import numba
import numpy as np
import PyMPDATA
from PyMPDATA import Options, ScalarField, Solver, Stepper, VectorField
from serve import JOB, serve

SHAPE = tuple(int(JOB[side]) for side in ("nz", "ny", "nx"))
# A single level makes it a problem in two dimensions.
AXES = (1, 2) if SHAPE[0] == 3 else (0, 1, 2)
STEPS = int(JOB["steps"])


class Untouched:
    """A boundary condition that leaves the halos at zero. It gives the results of Constant(0)
    without that one's work, which also takes most of the time to compile."""

    fill = staticmethod(numba.njit(lambda *_: None))

    def make_scalar(self, *_: Any) -> Any:
        return self.fill

    make_vector = make_scalar


# Otherwise the halos start as NaN.
PyMPDATA.scalar_field.INVALID_INIT_VALUE = PyMPDATA.vector_field.INVALID_INIT_VALUE = 0.0


def cells(array: Any, faces_along: int | None = None) -> Any:
    inside = [slice(1, None if axis == faces_along else -1) for axis in range(3)]
    return array[tuple(inside)] if len(AXES) == 3 else array[1, inside[1], inside[2]]


def make_solver(field: Any, courant_numbers: tuple[Any, ...]) -> Any:
    third_order = "third-order" in JOB["variant"]
    options = Options(nonoscillatory=True, infinite_gauge=True, third_order_terms=third_order)
    rim = {"halo": options.n_halo, "boundary_conditions": (Untouched(),) * len(AXES)}
    # Compiling for the grid's size gives faster code than compiling for any size.
    stepper = Stepper(options=options, grid=field.shape, n_threads=int(JOB["threads"]))
    return Solver(stepper, ScalarField(field, **rim), VectorField(courant_numbers, **rim))


def main() -> None:
    start = cells(np.fromfile(JOB["start"]).reshape(SHAPE))
    along_z_y_x = np.fromfile(JOB["courant"]).reshape(3, *SHAPE)[::-1]
    solver = make_solver(start, tuple(cells(along_z_y_x[axis], axis) for axis in AXES))
    solver.advance(1)  # compiles it

    def run() -> None:
        solver.advectee.get()[:] = start
        solver.advance(STEPS)

    def store() -> int:
        cells(np.memmap(JOB["result"], np.float64, "r+", shape=SHAPE))[:] = solver.advectee.get()
        return STEPS

    serve(f"PyMPDATA {version('PyMPDATA')}, Numba {version('numba')}", run, store)


if __name__ == "__main__":
    main()
