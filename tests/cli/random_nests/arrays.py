"""Arrays, and the many ways to spell one of their elements.

vla       a[i][j], an argument        static    a[i][j], at file scope
flat      a[i * n + j]                macro     A_AT(i, j)
rows      a[i][j], through pointers   members   a[i * n + j].x
complex   a[i * n + j], of a complex type
"""

from .affine import affine, grouped, mentions
from .style import REALS

PAIRED_FORMS = ("members", "complex")


class Element(str):
    array = None


class Array:
    def __init__(self, kernel, name, *extents, like=None, element=None):
        """An array `like` another can swap with it. One without extents is a scalar."""
        self.kernel, self.name, self.is_written = kernel, name, False
        self.extents = [affine(extent) for extent in extents]
        if like:
            self.element, self.form, self.pitch = like.element, like.form, like.pitch
        else:
            self.element = element or self.draw_element()
            self.form = self.draw_form()
            self.pitch = self.draw_pitch()
        self.pointer = f"g->{name}" if kernel.style.sizes == "fields" else name
        if self.form in ("vla", "static"):
            for extent in self.extents:
                kernel.require(extent - 1)
        kernel.arrays.append(self)
        kernel.volumes.append(self.extents)

    def draw_element(self):
        usual = self.kernel.style.element
        is_mixed = usual in REALS and self.kernel.chance(0.05)
        return self.kernel.rng.choice(REALS) if is_mixed else usual

    def draw_form(self):
        form, rank = self.kernel.style.arrays, len(self.extents)
        if rank == 0 or (form == "rows" and rank != 2) or self.kernel.chance(0.1):
            return "flat"
        return form

    def draw_pitch(self):
        """The name of an argument that stands for the last extent."""
        can_have = len(self.extents) > 1 and self.form not in ("rows", "static")
        has = can_have and self.kernel.style.pitches and self.kernel.chance(0.8)
        return f"ld{self.name}" if has else None

    def lengths(self):
        return [*self.extents[:-1], affine(self.pitch)] if self.pitch else self.extents

    def pointee(self):
        if self.form == "complex":
            return f"{self.element} _Complex"
        return f"struct {self.element}_pair" if self.form == "members" else self.element

    def declare_pointer(self, name, qualifier=""):
        if self.form in ("vla", "static") and len(self.extents) > 1:
            inner = "".join(f"[{length}]" for length in self.lengths()[1:])
            return f"{self.element} (*{qualifier}{name}){inner}"
        return f"{self.pointee()} {'**' if self.form == 'rows' else '*'}{qualifier}{name}"

    def declaration(self):
        is_restricted = self.kernel.style.restrict and self.form != "rows"
        whole = f"{self.element} {self.name}" + "".join(f"[{each}]" for each in self.lengths())
        if self.form == "static":
            return f"static {whole};"
        constant = "" if self.is_written else "const "
        if self.form == "vla" and not is_restricted:
            return constant + whole
        return constant + self.declare_pointer(self.name, "restrict " if is_restricted else "")

    def __getitem__(self, subscripts):
        subscripts = subscripts if isinstance(subscripts, tuple | list) else [subscripts]
        element = Element(self.spell([affine(each) for each in subscripts]))
        element.array = self
        return element

    def spell(self, subscripts):
        if not subscripts:
            return f"(*{self.pointer})"
        if self.form == "macro":
            return self.through_macro(subscripts)
        shortcut = self.kernel.style.shortcut
        if shortcut != "none" and self.kernel.chance(0.7):
            short = SHORTCUTS[shortcut](self, subscripts)
            if short:
                return short + self.member()
        if self.is_flat():
            offset = self.offset(subscripts)
            if self.form == "flat" and self.kernel.chance(0.03):
                return f"(*({self.pointer} + ({offset})))"
            return f"{self.pointer}[{offset}]{self.member()}"
        return self.pointer + "".join(f"[{each}]" for each in subscripts)

    def member(self):
        return self.kernel.rng.choice([".x", ".x", ".y"]) if self.form == "members" else ""

    def offset(self, subscripts):
        text = str(subscripts[0])
        for subscript, length in zip(subscripts[1:], self.lengths()[1:], strict=True):
            text = f"{grouped(text)} * {grouped(length)} + {subscript}".removesuffix(" + 0")
        return text

    def through_macro(self, subscripts):
        name = f"{self.name.upper()}_AT"
        formals = [f"s{axis}" for axis in range(len(subscripts))]
        offset = self.offset([f"({formal})" for formal in formals])
        definition = f"#define {name}({', '.join(formals)}) {self.pointer}[{offset}]"
        self.kernel.definitions[name] = definition
        return f"{name}({', '.join(map(str, subscripts))})"

    def is_flat(self):
        return self.form in ("flat", *PAIRED_FORMS)

    def address(self, subscripts):
        # A pointer is formed even where the loops inside are empty.
        for extent in self.extents:
            self.kernel.require(extent - 1)
        if self.is_flat() or self.form == "macro":
            return f"{self.pointer} + ({self.offset(subscripts)})"
        return "&" + self.pointer + "".join(f"[{each}]" for each in subscripts)

    def declare_cursor(self, name):
        self.is_written = True  # which saves the pointer from being const
        return f"{self.pointee()} *{name}"


def hoist(kernel, stem, value, declare):
    """A variable for the value, as far out as it can be."""
    depth = kernel.innermost_loop_of(value)
    if depth is None:
        return None
    block = kernel.blocks[depth]
    if value not in block.shortcuts:
        block.shortcuts[value] = kernel.fresh(stem)
        block.lines.append(f"{declare(block.shortcuts[value])} = {value};")
    return block.shortcuts[value]


def through_index(array, subscripts):
    """const int at = i * n + j; a[at - n + 1]"""
    kernel = array.kernel

    def declare(name):
        return f"const {kernel.style.counter} {name}"

    if not array.is_flat():
        name = hoist(kernel, "at", str(subscripts[-1]), declare)
        return name and array.pointer + "".join(f"[{each}]" for each in [*subscripts[:-1], name])
    centre = [each - each.constant for each in subscripts]
    name = hoist(kernel, "at", array.offset(centre), declare)
    if name is None:
        return None
    index = affine(name)
    for axis, subscript in enumerate(subscripts):
        stride = " * ".join(grouped(length) for length in array.lengths()[axis + 1 :])
        index += affine(stride or 1) * subscript.constant
    return f"{array.pointer}[{index}]"


def through_row(array, subscripts):
    """double *row = a + i * n; row[j]"""
    if array.kernel.innermost_loop_of(" ".join(map(str, subscripts[:-1]))) is None:
        return None
    name = hoist(array.kernel, "row", array.address([*subscripts[:-1], 0]), array.declare_cursor)
    return f"{name}[{subscripts[-1]}]"


def start_and_moves(kernel, subscripts):
    """The subscripts in the innermost loop's first iteration, and what each gains in a step."""
    loop = kernel.blocks[-1]
    if loop.counter is None:
        return None, []
    start = [each.replace(loop.counter, loop.first) for each in subscripts]
    if any(mentions(each, loop.counter) for each in start):
        return None, []
    return start, [each.factor(loop.counter) * loop.step for each in subscripts]


def through_running_index(array, subscripts):
    """int at = j; for (...) { a[at]; at += n; }"""
    kernel = array.kernel
    start, moves = start_and_moves(kernel, subscripts)
    if not array.is_flat() or not any(moves):
        return None
    name = kernel.fresh("at")
    kernel.blocks[-2].lines.append(f"{kernel.style.counter} {name} = {array.offset(start)};")
    if moves[-1] and not any(moves[:-1]):
        gain = moves[-1]
    else:
        gain = array.lengths()[1] if moves == [1, 0] else array.offset(moves)
    kernel.blocks[-1].tail.append(f"{name} += {gain};")
    return f"{array.pointer}[{name}]"


def through_walking_pointer(array, subscripts):
    """double *p = a + i * n; for (...) { *p; p++; }"""
    kernel = array.kernel
    start, moves = start_and_moves(kernel, subscripts)
    # Elsewhere an empty loop could start beyond the row's end.
    if not moves or any(moves[:-1]) or moves[-1] != 1 or str(start[-1]) not in ("0", "1"):
        return None
    name = kernel.fresh("walk")
    kernel.blocks[-2].lines.append(f"{array.declare_cursor(name)} = {array.address(start)};")
    kernel.blocks[-1].tail.append(f"{name}++;")
    return f"(*{name})"


SHORTCUTS = {
    "index": through_index,
    "row": through_row,
    "running": through_running_index,
    "walking": through_walking_pointer,
}


def rotate(kernel, arrays):
    """Each pointer takes the value of the next."""
    spare = kernel.fresh("spare")
    kernel.write(f"{arrays[0].declare_pointer(spare)} = {arrays[0].pointer};")
    sources = [array.pointer for array in arrays[1:]] + [spare]
    for array, source in zip(arrays, sources, strict=True):
        array.is_written = True
        kernel.write(f"{array.pointer} = {source};")
    if kernel.style.read_afterwards:
        kernel.results += [f"(size_t){array.pointer}" for array in arrays]
