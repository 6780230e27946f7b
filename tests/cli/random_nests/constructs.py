"""Nests around OpenMP's reductions, memcpy and complex numbers."""

from . import values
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
