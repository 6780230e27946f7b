"""The sizes of each run, and where its arrays lie in one block of memory."""

from dataclasses import dataclass
from math import prod

from .arrays import PAIRED_FORMS
from .source import integers, pitches
from .style import ELEMENT_BYTES

MOST_WORK = 250_000
GUARD_BYTES = 256
FILLS = {"double": "d", "float": "f", "int": "i", "uint8_t": "b"}

# Sizes and layout. Most are plain, as the other layouts should end in the original loops.
PLAN = [
    *[(kind, "plain") for kind in ("empty", "negative", "thin", "thin")],
    *[(kind, "plain") for kind in ("tiny", "odd", "large") for _ in range(4)],
    *[(kind, "overlap") for kind in ("tiny", "odd", "odd", "odd", "large", "large")],
    *[(kind, "short rows") for kind in ("tiny", "odd", "large")],
    *[(kind, "mixed rows") for kind in ("odd", "large")],
]


def draw_size(rng, kind, most):
    if kind == "tiny":
        return rng.randint(1, 5)
    if kind == "large":
        near_power = 2 ** rng.randint(4, 7) + rng.randint(-1, 2)
        return min(most, rng.choice([near_power, rng.randint(most // 3, most)]))
    return min(most, rng.randrange(5, 39, 2))


def draw_sizes(rng, kernel, kind):
    sizes = {name: draw_size(rng, kind, most) for name, most in kernel.sizes.items()}
    if special := {"empty": [0], "negative": [-1, -2, -9], "thin": [1, 2, 3]}.get(kind):
        sizes[rng.choice(list(sizes))] = rng.choice(special)
    for volume in kernel.volumes:
        while prod(max(length.at(sizes), 1) for length in volume) > MOST_WORK:
            name = rng.choices(list(sizes), [max(value, 0) for value in sizes.values()])[0]
            sizes[name] = sizes[name] * 7 // 8
    while unmet := [each for each in kernel.requirements if each.at(sizes) < 0]:
        sizes[rng.choice(list(unmet[0].positive_part().terms))] += 1
    return sizes


@dataclass
class Placement:
    array: object
    count: int  # of elements, like the rows' offsets
    row_length: int
    rows: list
    start: int = 0  # in bytes

    @property
    def bytes(self):
        return self.count * ELEMENT_BYTES[self.array.element]


def draw_pitch(rng, length, is_short):
    if is_short:
        return rng.choice([0, 1, length // 2, length - 1, length - 1])
    return length + rng.choice([0, 0, 1, 3, 8])


def draw_rows(rng, count, length, layout):
    pitch = draw_pitch(rng, length, layout == "short rows" and rng.random() < 0.7)
    rows = [row * pitch for row in range(count)]
    if layout == "mixed rows" and rng.random() < 0.5:
        rng.shuffle(rows)
    elif layout == "mixed rows":
        rows[rng.randrange(count)] = rng.choice(rows)
    return rows


def measure(rng, array, values, layout):
    """Adds the array's pitch to the values, unless its twin has done so."""
    extents = [max(extent.at(values), 1) for extent in array.extents] or [1]
    length = extents[-1]
    if array.form == "rows":
        rows = draw_rows(rng, extents[0], length, layout)
        return Placement(array, max(rows) + length, length, rows)
    pitch = length
    if array.pitch:
        is_short = layout == "short rows" and array.form != "vla" and rng.random() < 0.7
        pitch = values.setdefault(array.pitch, draw_pitch(rng, length, is_short))
    count = (prod(extents[:-1]) - 1) * pitch + length
    if array.form in PAIRED_FORMS:
        return Placement(array, 2 * count, 2 * pitch, [])
    return Placement(array, count, pitch, [])


def draw_overlap(rng, placements):
    """Two arrays, and the bytes from the start of the first to that of the second."""
    movable = [each for each in placements if each.array.form != "static"]
    pairs = [
        (one, other)
        for one in movable
        for other in movable
        if one is not other and one.array.element == other.array.element
        if one.array.is_written or other.array.is_written
    ]
    if not pairs:
        return None, None, 0
    one, other = rng.choice(pairs)
    shifts = [0, 0, 1, 2, one.row_length, rng.randrange(one.count), one.count - 1, one.count]
    shift = rng.choice(shifts)
    # C lets two structures overlap only whole.
    if one.array.form in PAIRED_FORMS and other.array.form in PAIRED_FORMS:
        shift -= shift % 2
    return one, other, shift * ELEMENT_BYTES[one.array.element]


def place(rng, placements, overlaps):
    """Sets each start, and returns the bytes of the whole block."""
    host, guest, shift = draw_overlap(rng, placements) if overlaps else (None, None, 0)
    end = 0
    for each in rng.sample(placements, len(placements)):
        if each is guest:
            continue
        each.start = (end + GUARD_BYTES) // 64 * 64 + 8 * rng.choice([0, 0, 1, 3])
        end = each.start + each.bytes
        if each is host:
            guest.start = each.start + shift
            end = max(end, guest.start + guest.bytes)
    return end + GUARD_BYTES


def has_effect(kernel, layout):
    has_rows = any(array.form == "rows" for array in kernel.arrays)
    return {
        "plain": True,
        "overlap": len(kernel.arrays) > 1 and kernel.may_overlap,
        "short rows": has_rows or bool(pitches(kernel)),
        "mixed rows": has_rows,
    }[layout]


def run_line(rng, kernel, sizes, layout):
    """In the format that driver.c describes."""
    values = dict(sizes)
    placements = [measure(rng, array, values, layout) for array in kernel.arrays]
    block_bytes = place(rng, placements, layout == "overlap")
    label = ",".join([layout.replace(" ", "_"), *(f"{k}={v}" for k, v in values.items())])
    words = [label, int(kernel.style.reassociate), block_bytes, len(values)]
    words += [values[name] for name in integers(kernel)] + [len(placements)]
    for each in placements:
        words += [each.array.name, FILLS[each.array.element], each.start, each.count]
        words += [len(each.rows), *each.rows]
    return " ".join(map(str, words))


def runs_file(rng, kernel, macros, has_threads):
    # The user's own parallel loops would race on memory that overlaps.
    must_be_plain = has_threads and kernel.style.pragmas
    plan = [
        (kind, layout)
        for kind, layout in (PLAN[::3] if macros else PLAN)
        if has_effect(kernel, layout) and (layout == "plain" or not must_be_plain)
    ]
    return "".join(
        run_line(rng, kernel, macros or draw_sizes(rng, kernel, kind), layout) + "\n"
        for kind, layout in plan
    )
