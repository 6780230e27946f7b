"""Mutations of linear algebra: products, filters, solvers, factorisations and searches."""

from . import values
from .arrays import Array


def shuffled(kernel, items):
    return kernel.rng.sample(list(items), len(items))


def reduce_into(kernel, make_target, inner_loops, make_term):
    """A sum over the loops, in the target itself or in a scalar."""
    in_scalar, is_cleared = kernel.chance(0.5), kernel.chance(0.6)
    if in_scalar:
        total = kernel.temporary(
            "sum", "0" if is_cleared else make_target(), values.sum_type(kernel)
        )
    elif is_cleared:
        kernel.assign(make_target(), "0")
    with inner_loops as counters:
        values.accumulate(kernel, total if in_scalar else make_target(), make_term(counters))
    if in_scalar and kernel.chance(0.3):
        kernel.assign(make_target(), values.blend(kernel, total, make_target()))
    elif in_scalar:
        kernel.assign(make_target(), total)


def contract(kernel, extents, target, operands):
    """The target and each operand are an array and its indices, as (c, "ij")."""

    def element(pair, counters):
        return pair[0][[counters[index] for index in pair[1]]]

    def term(counters):
        return values.product(kernel, *(element(each, counters) for each in operands))

    def over(indices, **options):
        return kernel.loops({index: (0, extents[index]) for index in indices}, **options)

    kept = shuffled(kernel, target[1])
    summed = sorted({index for _, indices in operands for index in indices} - set(kept))
    if not summed or kernel.chance(0.4):
        order = shuffled(kernel, kept + summed)
        with over(order, parallel=order[0] in kept) as at:
            values.accumulate(kernel, element(target, at), term(at))
        return
    with over(kept, parallel=True) as at:
        reduce_into(kernel, lambda: element(target, at), over(summed), lambda more: term(at | more))


# Steps of "target=operand,operand", each an array's letter and its indices.
CONTRACTIONS = [
    "cij=aik,bkj",
    "cij=aik,bkj",
    "cij=aik,bkj,s",
    "cij=aik,bkj,dk",
    "yi=aij,xj",
    "yi=aij,xj zj=aij,yi",
    "yi=aij,xj zj=aij,wi",
    "cij=aik,bkj eil=cij,djl",
    "cijl=aijk,bkl",
    "cij=aikl,bklj",
    "aij=ui,vj yj=aij,xi",
    "cij=aji bij=cij,dj",
]


def contraction(kernel):
    steps = [step.replace("=", ",").split(",") for step in kernel.rng.choice(CONTRACTIONS).split()]
    indices = sorted({index for step in steps for word in step for index in word[1:]})
    sizes = [kernel.size(name) for name in "nmpq"[: kernel.rng.choice([1, len(indices)])]]
    extents = {index: sizes[place % len(sizes)] for place, index in enumerate(indices)}
    pairs = {}
    for word in (word for step in steps for word in step):
        if word[0] not in pairs:
            order = shuffled(kernel, word[1:]) if kernel.chance(0.4) else word[1:]
            pairs[word[0]] = Array(kernel, word[0], *(extents[index] for index in order)), order
    for step in steps:
        contract(kernel, extents, pairs[step[0][0]], [pairs[word[0]] for word in step[1:]])


def triangular_product(kernel):
    n, m = kernel.size("n"), kernel.size("m")
    a, c = Array(kernel, "a", n, m), Array(kernel, "c", n, n)
    b = a if kernel.chance(0.5) else Array(kernel, "b", n, m)
    is_mirrored = kernel.chance(0.4)
    with (
        kernel.loop("i", 0, n, parallel=not is_mirrored) as i,
        kernel.loop("j", *kernel.rng.choice([(0, i + 1), (i, n), (i + 1, n)])) as j,
    ):
        reduce_into(
            kernel,
            lambda: c[i, j],
            kernel.loop("k", 0, m, kernel.any_step()),
            lambda k: values.product(kernel, a[i, k], b[j, k]),
        )
        if is_mirrored:
            kernel.assign(c[j, i], c[i, j])


def filtering(kernel):
    axes = "yx"[kernel.chance(0.3) :]
    extents = [kernel.size(f"n{axis}") for axis in axes]
    edge = kernel.rng.choice(["padded", "padded", "clamped", "wrapped"])
    taps = kernel.size("taps", least=0, most=7 if len(axes) == 2 else 40)
    taps = kernel.rng.choice([taps, taps, 3, 5])
    source = Array(kernel, "in", *(each + taps if edge == "padded" else each for each in extents))
    weights, out = Array(kernel, "w", *[taps] * len(axes)), Array(kernel, "out", *extents)
    is_flipped = kernel.chance(0.3)

    def reach(counter, tap, extent):
        if edge == "clamped":
            return kernel.clamped(counter + tap - 1, extent)
        if edge == "wrapped":
            return kernel.wrapped(counter + tap, 0, extent)
        return counter + taps - 1 - tap if is_flipped else counter + tap

    ranges = [(axis, (0, extent)) for axis, extent in zip(axes, extents, strict=True)]
    with kernel.loops(dict(shuffled(kernel, ranges)), parallel=True) as counters:
        at = [counters[axis] for axis in axes]

        def term(inner):
            offsets = list(inner.values())
            element = source[list(map(reach, at, offsets, extents))]
            return values.product(kernel, weights[offsets], element)

        reduce_into(kernel, lambda: out[at], kernel.loops({f"d{x}": (0, taps) for x in axes}), term)


def transposable(kernel, name, rows, columns):
    """A function from a row and a column to an element, however the matrix is stored."""
    if kernel.chance(0.3):
        transposed = Array(kernel, name, columns, rows)
        return lambda row, column: transposed[column, row]
    array = Array(kernel, name, rows, columns)
    return lambda row, column: array[row, column]


def subtract_products(kernel, make_target, inner_loop, make_operands):
    in_scalar = kernel.chance(0.5)
    rest = in_scalar and kernel.temporary("rest", make_target(), values.sum_type(kernel))
    with inner_loop as k:
        kernel.assign(rest or make_target(), values.product(kernel, *make_operands(k)), "-=")
    return rest or make_target()


def substitution(kernel):
    n, m = kernel.size("n"), kernel.size("m")
    a, x = transposable(kernel, "a", n, n), transposable(kernel, "x", n, m)
    step = kernel.rng.choice([1, -1])
    loops = {"i": kernel.loop("i", 0, n, step), "j": kernel.loop("j", 0, m, parallel=True)}
    outer, inner = shuffled(kernel, loops)
    with loops[outer] as first, loops[inner] as second:
        i, j = (first, second) if outer == "i" else (second, first)
        # Reading the rows that are yet to come makes it a product in place.
        known = kernel.loop("k", *kernel.rng.choice([(0, i), (i + 1, n)]), kernel.any_step())
        rest = subtract_products(kernel, lambda: x(i, j), known, lambda k: (a(i, k), x(k, j)))
        kernel.assign(x(i, j), values.quotient(kernel, rest, a(i, i)))


def elimination(kernel):
    n = kernel.size("n")
    a, is_symmetric = transposable(kernel, "a", n, n), kernel.chance(0.3)
    is_scaled_first = is_symmetric or kernel.chance(0.5)
    with kernel.loop("k", 0, n) as k:
        if is_scaled_first:
            with kernel.loop("i", k + 1, n) as i:
                kernel.assign(a(i, k), values.quotient(kernel, a(i, k), a(k, k)))
        with kernel.loop("i", k + 1, n, parallel=True) as i:
            factor = None
            if not is_scaled_first:
                factor = kernel.temporary("f", values.quotient(kernel, a(i, k), a(k, k)))
                kernel.assign(a(i, k), factor)
            with kernel.loop("j", k + 1, i + 1 if is_symmetric else n) as j:
                other = a(j, k) if is_symmetric else a(k, j)
                kernel.assign(a(i, j), values.product(kernel, factor or a(i, k), other), "-=")


def factorisation(kernel):
    """By rows: Cholesky's, or Doolittle's."""
    n = kernel.size("n")
    a, is_symmetric = transposable(kernel, "a", n, n), kernel.chance(0.5)

    def finish(i, j, known):
        return subtract_products(
            kernel,
            lambda: a(i, j),
            kernel.loop("k", 0, known),
            lambda k: (a(i, k), a(j, k) if is_symmetric else a(k, j)),
        )

    with kernel.loop("i", 0, n) as i:
        with kernel.loop("j", 0, i) as j:
            rest = finish(i, j, j)
            kernel.assign(a(i, j), values.quotient(kernel, rest, a(j, j)))
        if is_symmetric:
            rest = finish(i, i, i)
            kernel.assign(a(i, i), values.blend(kernel, rest))
            return
        with kernel.loop("j", i, n) as j:
            rest = finish(i, j, i)
            kernel.assign(a(i, j), values.blend(kernel, rest))


def search(kernel):
    """The nearest of m centres to each of n points. Integers give ties, which test the order."""
    n, m, p = kernel.size("n"), kernel.size("m"), kernel.size("p")
    points, centres = transposable(kernel, "x", n, p), transposable(kernel, "c", m, p)
    nearest = Array(kernel, "nearest", n, element="int")
    kind = values.sum_type(kernel)
    with kernel.loop("i", 0, n, parallel=True) as i:
        best, winner = kernel.temporary("best", "1000000", kind), kernel.temporary("w", "-1", "int")
        with kernel.loop("j", 0, m, kernel.any_step()) as j:
            distance = kernel.temporary("d", "0", kind)
            with kernel.loop("k", 0, p) as k:
                gap = kernel.temporary("gap", f"{points(i, k)} - {centres(j, k)}", kind)
                kernel.assign(distance, values.product(kernel, gap, gap), "+=")
            with kernel.when(f"{distance} {kernel.rng.choice(['<', '<='])} {best}"):
                kernel.assign(best, distance)
                kernel.assign(winner, f"(int){j}")
        kernel.assign(nearest[i], winner)


def pairs(kernel):
    """Forces between bodies, on one of each pair or on both, and perhaps their total."""
    n = kernel.size("n", most=400)
    x, mass, force = (Array(kernel, name, n) for name in ("x", "mass", "force"))
    is_mutual = kernel.chance(0.4)
    total = kernel.chance(0.3) and kernel.temporary("total", "0", values.sum_type(kernel), True)
    with kernel.loop("i", 0, n, parallel=not is_mutual and not total) as i:

        def term(j):
            pull = kernel.temporary("pull", values.product(kernel, x[i], x[j], mass[j]))
            if is_mutual:
                values.accumulate(kernel, force[j], pull)
            if total:
                kernel.assign(total, pull, "+=")
            return pull

        reduce_into(kernel, lambda: force[i], kernel.loop("j", i + 1 if is_mutual else 0, n), term)
