"""Mutations of dynamic programming."""

from . import values
from .affine import affine, grouped
from .algebra import shuffled, transposable
from .arrays import Array


def improve(kernel, target, candidate):
    """A minimum hides most wrong orders, so some are blends instead."""
    kind = kernel.rng.randrange(3)
    operator = kernel.rng.choice("<>")
    if kind == 0:
        kernel.assign(target, values.blend(kernel, target, f"({candidate})"))
        return
    candidate = kernel.temporary("v", candidate)
    if kind == 1:
        kernel.assign(target, f"{candidate} {operator} {target} ? {candidate} : {target}")
    else:
        with kernel.when(f"{candidate} {operator} {target}"):
            kernel.assign(target, candidate)


def alignment(kernel):
    n, m = kernel.size("n", most=300), kernel.size("m", most=300)
    x, y = Array(kernel, "x", n), Array(kernel, "y", m)
    keeps_two_rows = kernel.chance(0.25)
    table = transposable(kernel, "d", 2 if keeps_two_rows else n + 1, m + 1)

    def cell(i, j):
        return table(affine(f"({grouped(i)} % 2)") if keeps_two_rows else i, j)

    with kernel.loop("i", 1, n + 1) as i:
        band = {"floor": i - 9, "cap": i + 9} if kernel.chance(0.2) else {}
        with kernel.loop("j", 1, m + 1, **band) as j:
            match = f"({x[i - 1]} < {y[j - 1]})"
            kernel.assign(cell(i, j), values.blend(kernel, cell(i - 1, j - 1), match))
            improve(kernel, cell(i, j), values.blend(kernel, cell(i - 1, j), cell(i, j - 1)))


def closure(kernel):
    """All shortest paths, and the same loops in orders that compute something else."""
    n = kernel.size("n")
    path = transposable(kernel, "path", n, n)
    order = shuffled(kernel, "kij") if kernel.chance(0.3) else "kij"
    with kernel.loops(dict.fromkeys(order, (0, n))) as at:
        i, j, k = (at[name] for name in "ijk")
        improve(kernel, path(i, j), values.blend(kernel, path(i, k), path(k, j)))


def intervals(kernel):
    """The best split of each interval, by rows from the last or by length."""
    n = kernel.size("n")
    cost = transposable(kernel, "cost", n, n)

    def split(i, j):
        with kernel.loop("k", i, j) as k:
            improve(kernel, cost(i, j), values.blend(kernel, cost(i, k), cost(k + 1, j)))

    if kernel.chance(0.5):
        with kernel.loop("i", 0, n, -1) as i, kernel.loop("j", i + 1, n) as j:
            split(i, j)
    else:
        with kernel.loop("span", 1, n) as span, kernel.loop("i", 0, n - span) as i:
            split(i, i + span)


def knapsack(kernel):
    n, m = kernel.size("n"), kernel.size("m", most=600)
    best, worth = Array(kernel, "best", m), Array(kernel, "worth", n)
    with kernel.loop("i", 0, n) as i:
        weight = kernel.rng.choice([i + 1, affine(1), affine(3)])
        with kernel.loop("j", weight, m, kernel.rng.choice([1, -1])) as j:
            improve(kernel, best[j], values.blend(kernel, best[j - weight], worth[i]))
