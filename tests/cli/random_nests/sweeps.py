"""Mutations of simulation code: stencils over time, pipelines of sweeps, and line solves."""

from . import values
from .affine import affine, grouped
from .algebra import shuffled, transposable
from .arrays import Array, rotate


class Grid:
    def __init__(self, kernel, ranks):
        self.kernel = kernel
        rank = kernel.rng.choice(ranks)
        self.axes = "ijk"[:rank]
        most = 600 if rank == 1 else 140
        count = 1 if kernel.chance(0.3) else rank
        sizes = [kernel.size(name, most=most) for name in "nmp"[:count]]
        self.extents = [sizes[axis % count] for axis in range(rank)]
        self.edge = kernel.rng.choices(["margin", "clamped", "wrapped", "tested"], [12, 1, 1, 1])[0]
        self.radius = 2 if self.edge != "wrapped" and kernel.chance(0.2) else 1
        self.order = shuffled(kernel, self.axes) if kernel.chance(0.2) else self.axes

    def array(self, name, like=None):
        return Array(self.kernel, name, *self.extents, like=like)

    def offsets(self):
        rng, rank = self.kernel.rng, len(self.axes)
        chosen = [[0] * rank for _ in range(rng.randint(2, 5))]
        for offset in chosen:
            for axis in rng.sample(range(rank), rng.choice([1, 1, 1, rank])):
                offset[axis] = rng.randint(-self.radius, self.radius)
        return chosen

    def neighbour(self, at, offset):
        def move(counter, step, extent):
            if step and self.edge == "clamped":
                return self.kernel.clamped(counter + step, extent)
            if step and self.edge == "wrapped":
                return self.kernel.wrapped(counter, step, extent)
            return counter + step

        return list(map(move, at, offset, self.extents))

    def each_point(self, margin, update, parallel):
        extents = dict(zip(self.axes, self.extents, strict=True))
        ranges = {axis: (margin, extents[axis] - margin) for axis in self.order}
        with self.kernel.loops(ranges, parallel) as counters:
            update([counters[axis] for axis in self.axes])

    def sweep(self, target, source, *others, parallel=True):
        """The target and the source take a list of subscripts; the others are read at the point."""
        kernel = self.kernel

        def update(at):
            operands = [source[self.neighbour(at, offset)] for offset in self.offsets()]
            value = values.blend(kernel, *operands, *(other[at] for other in others))
            if kernel.chance(0.2):
                value = kernel.temporary("v", value)
            if kernel.chance(0.07):
                value = f"{values.is_large(kernel, source[at])} ? ({value}) : {source[at]}"
            kernel.assign(target[at], value)

        def update_inside(at):
            tests = [
                f"{kernel.compare(counter, '>=', self.radius)} && "
                f"{kernel.compare(counter, '<', extent - self.radius)}"
                for counter, extent in zip(at, self.extents, strict=True)
            ]
            with kernel.when(" && ".join(tests)):
                update(at)

        margin = self.radius if self.edge == "margin" else 0
        self.each_point(margin, update_inside if self.edge == "tested" else update, parallel)

    def copy(self, target, source):
        margin = self.kernel.rng.choice([0, self.radius])
        self.each_point(margin, lambda at: self.kernel.assign(target[at], source[at]), True)

    def set_edge(self, field):
        """Copies a layer on to the boundary, as for a wall or a periodic domain."""
        kernel = self.kernel
        kernel.require(self.extents[0] - 2)
        last = self.extents[0] - 1
        target, source = kernel.rng.choice([(0, 1), (last, last - 1), (0, last - 1)])
        ranges = {a: (0, extent) for a, extent in zip(self.axes, self.extents, strict=True)}
        del ranges["i"]
        with kernel.loops(ranges) as counters:
            rest = list(counters.values())
            kernel.assign(field[[target, *rest]], field[[source, *rest]])


class Layer:
    """One of the buffers that an array's first subscript chooses."""

    def __init__(self, array, index):
        self.array, self.index = array, affine(index)

    def __getitem__(self, at):
        return self.array[[self.index, *at]]


def time_loop(kernel):
    return kernel.loop("t", kernel.rng.choice([0, 0, 1]), kernel.size("steps", most=24))


def stencil_in_place(kernel):
    grid = Grid(kernel, [1, 2, 2, 2, 3])
    u = grid.array("u")
    others = [grid.array("f")] if kernel.chance(0.4) else []
    with time_loop(kernel):
        for _ in range(kernel.rng.choice([1, 1, 2])):
            grid.sweep(u, u, *others, parallel=False)


def red_black(kernel):
    n, m = kernel.size("n"), kernel.size("m")
    u, is_tested = Array(kernel, "u", n, m), kernel.chance(0.5)

    def relax(i, j):
        around = u[i - 1, j], u[i + 1, j], u[i, j - 1], u[i, j + 1]
        kernel.assign(u[i, j], values.blend(kernel, *around))

    with time_loop(kernel), kernel.loop("colour", 0, 2) as colour, kernel.loop("i", 1, n - 1) as i:
        if is_tested:
            with kernel.loop("j", 1, m - 1) as j, kernel.when(f"({i + j}) % 2 == {colour}"):
                relax(i, j)
        else:
            with kernel.loop("j", 1, m - 1, 2, floor=affine(f"(({i + colour}) % 2)") + 1) as j:
                relax(i, j)


def stencil_of_fields(kernel):
    """Several sweeps in each step, as in a copy back, a leapfrog, or Maxwell's equations."""
    grid = Grid(kernel, [1, 2, 2, 2, 3])
    fields = [grid.array(name) for name in "uvw"[: kernel.rng.choice([2, 2, 3])]]
    with time_loop(kernel):
        for place, source in enumerate(fields):
            target = fields[(place + 1) % len(fields)]
            if kernel.chance(0.15):
                grid.set_edge(source)
            if place == len(fields) - 1 and kernel.chance(0.4):
                grid.copy(target, source)
            else:
                grid.sweep(target, source, *[target][: kernel.chance(0.4)])


def stencil_of_pointers(kernel):
    grid = Grid(kernel, [1, 2, 2, 2, 3])
    first = grid.array("u")
    if first.form == "static":
        first.form = "vla"
    buffers = [first, *(grid.array(name, first) for name in "vw"[: kernel.rng.choice([1, 1, 2])])]
    with time_loop(kernel):
        grid.sweep(buffers[-1], buffers[-2], *buffers[:-2])
        if kernel.chance(0.15):
            grid.set_edge(buffers[-1])
        rotate(kernel, buffers)


def stencil_of_layers(kernel):
    grid = Grid(kernel, [1, 2, 2, 3])
    choice = kernel.rng.choice(["% 2", "% 2", "& 1", "% 3", "toggled"])
    u = Array(kernel, "u", 3 if choice == "% 3" else 2, *grid.extents)
    if choice == "toggled":
        now = kernel.temporary("now", "0", kernel.style.counter, on_top=True)
        with time_loop(kernel):
            grid.sweep(Layer(u, 1 - affine(now)), Layer(u, now))
            kernel.write(kernel.rng.choice([f"{now} = 1 - {now};", f"{now} ^= 1;"]))
        return
    with time_loop(kernel) as t:
        now, after, before = (Layer(u, f"({grouped(t + ahead)} {choice})") for ahead in range(3))
        grid.sweep(after, now, *[before][: choice == "% 3"])


def pipeline(kernel):
    """Each sweep reads what the one before it wrote."""
    grid = Grid(kernel, [2, 2, 2, 3])
    stages = [grid.array(name) for name in "abcd"[: kernel.rng.randint(3, 4)]]
    for place in range(1, len(stages)):
        target = stages[0] if place > 1 and kernel.chance(0.2) else stages[place]
        grid.sweep(target, stages[place - 1], *stages[: kernel.chance(0.3)])
    if kernel.chance(0.3):
        total = kernel.temporary("total", "0", values.sum_type(kernel), on_top=True)
        grid.each_point(0, lambda at: kernel.assign(total, target[at], "+="), False)


def line_solves(kernel):
    """Tridiagonal systems along one axis, with a work array for each line or one for all."""
    n, m = kernel.size("n"), kernel.size("m", least=1)
    x, d = transposable(kernel, "x", n, m), transposable(kernel, "d", n, m)
    is_shared = kernel.chance(0.6)
    work = Array(kernel, "work", *([m] if is_shared else [n, m]))
    with kernel.loop("i", 0, n, parallel=not is_shared) as i:

        def factor(j):
            return work[[j] if is_shared else [i, j]]

        # Without this, each line starts from what the last one left.
        if kernel.chance(0.85):
            kernel.assign(factor(0), d(i, 0))
        with kernel.loop("j", 1, m) as j:
            pivot = kernel.temporary("pivot", values.blend(kernel, d(i, j), factor(j - 1)))
            kernel.assign(factor(j), values.quotient(kernel, d(i, j), pivot))
            kernel.assign(x(i, j), values.blend(kernel, x(i, j), x(i, j - 1), pivot))
        with kernel.loop("j", 0, m - 1, -1) as j:
            kernel.assign(x(i, j), values.product(kernel, factor(j), x(i, j + 1)), "-=")


def recursive_filter(kernel):
    """Scalars that pass along each line, and perhaps on to the next."""
    n, m = kernel.size("n"), kernel.size("m")
    x = transposable(kernel, "x", n, m)
    y = x if kernel.chance(0.4) else transposable(kernel, "y", n, m)
    carried = kernel.chance(0.15) and kernel.temporary("last", "0", on_top=True)
    with kernel.loop("i", 0, n, parallel=not carried) as i:
        last, older = carried or kernel.temporary("last", "0"), kernel.temporary("older", "0")
        with kernel.loop("j", 0, m, kernel.any_step()) as j:
            new = kernel.temporary("v", values.blend(kernel, x(i, j), last, older))
            kernel.assign(older, last)
            kernel.assign(last, new)
            kernel.assign(y(i, j), new)
