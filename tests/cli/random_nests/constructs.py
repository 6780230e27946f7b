"""Nests around OpenMP's reductions, memcpy, complex numbers, private arrays, and loops that the
user has flattened or tiled."""

from contextlib import ExitStack

from . import values
from .affine import affine, grouped
from .algebra import contract, shuffled
from .arrays import Array


def census(kernel):
    """An integer sum, which is exact in any order, under the user's own reduction."""
    n, m = kernel.size("n"), kernel.size("m")
    a, b = Array(kernel, "a", m, n), Array(kernel, "b", n, m)
    total = kernel.temporary("total", "0", "long", on_top=True)
    first_line = len(kernel.blocks[0].lines)
    with kernel.loop("i", 0, n) as i, kernel.loop("j", 0, m) as j:
        kernel.assign(total, f"({values.is_large(kernel, a[j, i])}) * (long)({i} + 1)", "+=")
        if kernel.chance(0.6):
            kernel.assign(b[i, j], values.blend(kernel, a[j, i], b[i, j]))
    lines = kernel.blocks[0].lines
    if kernel.style.pragmas and "--" not in "".join(lines[first_line : first_line + 2]):
        is_perfect = lines[first_line + 1].lstrip().startswith("for")
        private = " private(j)" * kernel.style.counters_on_top
        clause = " collapse(2)" if is_perfect and kernel.chance(0.5) else private
        lines.insert(first_line, f"#pragma omp parallel for reduction(+ : {total}){clause}")


def counted_sweep(kernel):
    """Wavefronts may run this in parallel, but for its count."""
    n, m = kernel.size("n"), kernel.size("m")
    a = Array(kernel, "a", n, m)
    count = kernel.temporary("count", "0", "long", on_top=True)
    with kernel.loop("i", 1, n) as i, kernel.loop("j", 1, m) as j:
        kernel.assign(a[i, j], values.blend(kernel, a[i - 1, j], a[i, j - 1], a[i, j]))
        kernel.assign(count, f"({values.is_large(kernel, a[i, j])})", "+=")


def copied_rows(kernel):
    steps, n, m = kernel.size("steps", most=12), kernel.size("n"), kernel.size("m", least=2)
    old = Array(kernel, "u", n, m)
    new = Array(kernel, "v", n, m, like=old)
    kernel.definitions["string.h"] = "#include <string.h>"
    with kernel.loop("t", 0, steps):
        with kernel.loop("i", 1, n - 1) as i, kernel.loop("j", 1, m - 1) as j:
            neighbours = old[i - 1, j], old[i + 1, j], old[i, j - 1], old[i, j + 1]
            kernel.assign(new[i, j], values.blend(kernel, *neighbours))
        with kernel.loop("i", 1, n - 1) as i:
            length = f"(size_t)({m - 2}) * sizeof({old.pointee()})"
            old.is_written = True
            kernel.write(f"memcpy({old.address([i, 1])}, {new.address([i, 1])}, {length});")
    kernel.may_overlap = False


def complex_product(kernel):
    if not values.is_rounded(kernel):
        census(kernel)
        return
    extents = {index: kernel.size(name) for index, name in zip("ijk", "nmp", strict=True)}
    pairs = []
    for name, indices in ("c", "ij"), ("a", "ik"), ("b", "kj"):
        order = shuffled(kernel, indices)
        array = Array(kernel, name, *(extents[index] for index in order))
        array.form = "complex"
        pairs.append((array, order))
    kernel.sum_type = f"{kernel.style.element} _Complex"
    contract(kernel, extents, pairs[0], pairs[1:])


def private_array(kernel):
    """Each iteration of the outer loop fills an array of its own, and then uses it."""
    n, m = kernel.size("n"), kernel.size("m", least=1)
    length = kernel.rng.choice([affine(3), affine(19), m])
    a, b, c = Array(kernel, "a", m, n), Array(kernel, "b", m, length), Array(kernel, "c", length, n)
    declaration = f"{kernel.style.element} own[{length}];"
    is_on_top = kernel.style.temporaries_on_top
    if is_on_top:
        kernel.variables["own"] = declaration
    with kernel.loop("i", 0, n) as i:
        if not is_on_top:
            kernel.write(declaration)
        with kernel.loop("j", 0, length) as j:
            kernel.assign(f"own[{j}]", c[j, i])
        with kernel.loops(dict(shuffled(kernel, [("j", (0, length)), ("k", (0, m))]))) as at:
            term = values.product(kernel, a[at["k"], i], b[at["k"], at["j"]])
            values.accumulate(kernel, f"own[{at['j']}]", term)
        with kernel.loop("j", 1, length) as j:
            other = kernel.rng.choice([j - 1, length - 1 - j, 0])
            kernel.assign(c[j, i], values.blend(kernel, f"own[{j}]", f"own[{other}]"))


def flat_loop(kernel):
    """One counter for all the cells of a grid."""
    steps, n, m = kernel.size("steps", most=12), kernel.size("n", 3), kernel.size("m", 3)
    u, v = Array(kernel, "u", n, m), Array(kernel, "v", n, m)
    for array in u, v:
        array.form, array.pitch, array.is_written = "flat", None, True
    cells, kind = f"{grouped(n)} * {grouped(m)}", kernel.style.counter
    with kernel.loop("t", 0, steps):
        for new, old in (v, u), (u, kernel.rng.choice([u, v])):
            margin = kernel.rng.choice([f"{m}", f"{m} + 1"])
            head = f"for ({kind} p = {margin}; p < {cells} - ({margin}); p++)"
            shifts = kernel.rng.sample(["", " - 1", " + 1", f" - {m}", f" + {m}"], 3)
            if kernel.chance(0.3):
                head, shifts = f"for ({kind} p = 0; p < {cells}; p++)", [""]
            operands = [f"{old.pointer}[p{shift}]" for shift in shifts]
            if kernel.chance(0.3):
                operands.append(
                    f"{old.pointer}[p % {m} * {n} + p / {m}]" if old is not new else "1"
                )
            kernel.write(head)
            kernel.write(f"    {new.pointer}[p] = {values.blend(kernel, *operands)};")


def own_tiles(kernel):
    n, m = kernel.size("n"), kernel.size("m")
    a, b = Array(kernel, "a", n + 1, m + 1), Array(kernel, "b", m + 1, n + 1)
    tall, wide = kernel.rng.choices([3, 4, 16, 30], k=2)
    with (
        kernel.loop("t", 0, kernel.rng.choice([2, kernel.size("steps", most=12)])),
        kernel.loop("ii", 1, n, tall) as ii,
        kernel.loop("jj", 1, m, wide) as jj,
        ExitStack() as stack,
    ):
        ranges = [("i", n, ii, tall), ("j", m, jj, wide)]
        at = {
            name: stack.enter_context(kernel.loop(name, start, end, cap=start + size))
            for name, end, start, size in shuffled(kernel, ranges)
        }
        i, j = at["i"], at["j"]
        shifts = kernel.rng.sample([(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1), (-1, 1), (1, -1)], 2)
        operands = [a[i + down, j + across] for down, across in shifts]
        kernel.assign(a[i, j], values.blend(kernel, b[j, i], *operands))
