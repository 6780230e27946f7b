"""The stencil schemes and leapfrog transport in Devito.

serve.h describes what a worker is told and what it answers. Devito's grid holds just the points
that are updated, and the fixed rim lies in its halo. Its axes are our z, y and x, in that order.
"""

# Devito has no type information.
# mypy: disable-error-code="import-not-found,import-untyped"

from collections.abc import Iterable
from typing import Any

import devito
import numpy as np
from devito import Eq
from serve import JOB, serve

REAL = np.float32 if JOB["precision"] == "single" else np.float64
SHAPE = tuple(int(JOB[side]) for side in ("nz", "ny", "nx") if JOB[side] != "0")
STEPS = int(JOB["steps"])
TABLE = np.fromfile(JOB["table"], np.float64)


class Fields:
    """A scheme's fields in the job's order, and where our arrays lie in them."""

    def __init__(self, rim: int, order: int = 2) -> None:
        self.grid = devito.Grid(tuple(side - rim for side in SHAPE), dtype=REAL)
        self.order = order
        self.members: list[tuple[Any, int]] = []

    def add(self, name: str, first: int, time_order: int = 0) -> Any:
        """Adds a field whose point `first`, along each axis, is the first of Devito's grid."""
        settings = {"name": name, "grid": self.grid, "space_order": self.order}
        if time_order:
            # No more levels than we keep, which saves a third of the traffic or more.
            levels = devito.Buffer(int(JOB["levels"][len(self.members)]))
            field = devito.TimeFunction(**settings, time_order=time_order, save=levels)
        else:
            field = devito.Function(**settings)
        self.members.append((field, first))
        return field

    def levels(self, number: int) -> Any:
        field, first = self.members[number]
        start = self.order - first
        ranges = [slice(start, start + side) for side in SHAPE]
        levels = slice(None) if field.is_TimeFunction else np.newaxis
        values: Any = np.asarray(field.data_with_halo)
        return values[(levels, *ranges)]

    def reset(self) -> None:
        start = np.memmap(JOB["start"], REAL, "r")
        fields = [self.levels(number) for number in range(len(self.members))]
        if JOB["form"] == "patterns":
            for field, pattern in zip(fields, start.reshape(len(fields), -1), strict=True):
                field[:] = np.resize(pattern, SHAPE)
        else:
            levels = [level for field in fields for level in field]
            for level, values in zip(levels, start.reshape(-1, *SHAPE), strict=True):
                level[:] = values

    def store(self) -> int:
        result = np.memmap(JOB["result"], REAL, "r+").reshape(-1, *SHAPE)
        for number, unknown in enumerate(result):
            levels = self.levels(number)
            unknown[:] = levels[STEPS % len(levels)]
        return 0


def moved(field: Any, axis: Any, offset: int) -> Any:
    return field.subs(axis, axis + offset * axis.spacing)


def wrapped_halos(u: Any, numbers: Iterable[int]) -> list[Any]:
    """Along the axes with those numbers, where time has 0."""
    equations = []
    for number in numbers:
        side = u.grid.shape[number - 1]
        before, after = u.indices[:number], u.indices[number + 1 :]
        equations.append(Eq(u[(*before, -1, *after)], u[(*before, side - 1, *after)]))
        equations.append(Eq(u[(*before, side, *after)], u[(*before, 0, *after)]))
    return equations


def heat() -> tuple[Fields, list[Any]]:
    rim = 0 if JOB["boundary"] == "periodic" else 1
    fields = Fields(2 * rim)
    u = fields.add("u", rim, time_order=1)
    around = sum(moved(u, axis, side) for axis in fields.grid.dimensions for side in (-1, 1))
    step = Eq(u.forward, (1 - 0.25 * len(SHAPE)) * u + 0.125 * around)
    return fields, [step] if rim else [*wrapped_halos(u, range(1, u.ndim)), step]


def wave() -> tuple[Fields, list[Any]]:
    fields = Fields(8, order=8)
    p, speed_squared = fields.add("p", 4, time_order=2), fields.add("c2", 4)
    grid = fields.grid
    signal = devito.Function(name="s", dimensions=(grid.time_dim,), shape=(STEPS,), dtype=REAL)
    signal.data[:] = np.resize(TABLE, STEPS)
    source = p[(grid.stepping_dim + 1, *(side // 2 - 4 for side in SHAPE))]
    step = Eq(p.forward, 2 * p - p.backward + speed_squared * p.laplace)
    return fields, [step, Eq(source, source + signal)]


def fdtd() -> tuple[Fields, list[Any]]:
    # E is updated from our point 1 on and H from 0, so here their offsets trade places.
    fields = Fields(1)
    electric = [fields.add(f"e{axis}", 1, time_order=1) for axis in "xyz"]
    magnetic = [fields.add(f"h{axis}", 0, time_order=1) for axis in "xyz"]
    axes = fields.grid.dimensions[::-1]

    def difference(field: Any, along: int, side: int) -> Any:
        for axis in axes:
            field = moved(field, axis, side)
        return field - moved(field, axes[along], -side)

    def add_curl(to: list[Any], of: list[Any], side: int) -> list[Any]:
        others = ((1, 2), (2, 0), (0, 1))
        curl = [difference(of[k], j, side) - difference(of[j], k, side) for j, k in others]
        return [Eq(f.forward, f + 0.5 * part) for f, part in zip(to, curl, strict=True)]

    latest = [field.forward for field in magnetic]
    return fields, add_curl(magnetic, electric, -1) + add_curl(electric, latest, 1)


def table_by_level(fields: Fields) -> Any:
    levels = fields.grid.dimensions[:1]
    table = devito.Function(name="f", dimensions=levels, shape=(SHAPE[0] - 2,), dtype=REAL)
    table.data[:] = TABLE[1:-1]
    return table


def transport() -> tuple[Fields, list[Any]]:
    fields = Fields(2)
    q = fields.add("q", 1, time_order=2)
    winds = [fields.add(name, 1) for name in "uvw"]
    axes = fields.grid.dimensions[::-1]
    by_level = table_by_level(fields)
    outflow = sum(
        factor * (moved(wind * q, axis, 1) - moved(wind * q, axis, -1))
        for factor, wind, axis in zip((0.01, 0.0125, by_level), winds, axes, strict=True)
    )
    return fields, [Eq(q.forward, q.backward - outflow)]


def leapfrog() -> tuple[Fields, list[Any]]:
    fields = Fields(2)
    q = fields.add("q", 1, time_order=2)
    fluxes = [fields.add(name, 1) for name in "uvw"]
    axes = fields.grid.dimensions[::-1]
    outflow = sum(
        moved(flux * q, axis, 1) - flux * moved(q, axis, -1)
        for flux, axis in zip(fluxes, axes, strict=True)
    )
    step = Eq(q.forward, q.backward - table_by_level(fields) * outflow)
    return fields, [*wrapped_halos(q, [3]), step] if JOB["boundary"] == "periodic" else [step]


def main() -> None:
    schemes = {"heat2d": heat, "heat3d": heat, "wave": wave, "fdtd": fdtd}
    schemes |= {"transport": transport, "leapfrog": leapfrog}
    fields, equations = schemes[JOB["scheme"]]()
    operator = devito.Operator(
        equations,
        subs={axis.spacing: 1 for axis in fields.grid.dimensions},
        language="openmp",
        opt=("advanced", {"blockinner": len(SHAPE) == 2}),
    )
    fields.reset()
    tuned = operator.arguments(time_m=0, time_M=STEPS - 1, autotune=("aggressive", "destructive"))
    fields.reset()
    # Operator.apply would work out these arguments again in each run, which takes milliseconds.
    arguments = [tuned[parameter.name] for parameter in operator.parameters]
    kernel = operator.cfunction
    serve(f"Devito {devito.__version__}", lambda: kernel(*arguments), fields.store)


if __name__ == "__main__":
    main()
