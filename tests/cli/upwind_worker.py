"""A stand-in for PyMPDATA's worker, which takes the same job with plain upwind steps."""

import numpy as np
from serve import JOB, serve

shape = tuple(int(JOB[side]) for side in ("nz", "ny", "nx"))
courant_numbers = np.fromfile(JOB["courant"]).reshape(3, *shape)[::-1]
field = np.fromfile(JOB["start"]).reshape(shape)
inside = (slice(1, -1),) * 3
for _ in range(int(JOB["steps"])):
    field = np.pad(field[inside], 1, mode="edge")
    fluxes = [
        c * np.where(c > 0, np.roll(field, 1, a), field) for a, c in enumerate(courant_numbers)
    ]
    field += sum(flux - np.roll(flux, -1, axis) for axis, flux in enumerate(fluxes))


def store():
    np.memmap(JOB["result"], np.float64, "r+")[:] = field.ravel()
    return int(JOB["steps"])


serve("upwind", lambda: np.sort(field), store)
