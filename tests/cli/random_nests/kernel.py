"""Builds the body of one C function, and keeps what its sizes must satisfy."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from .affine import Affine, affine, grouped, mentions

INDENT = "    "
HELPERS = {
    "MIN": "#define MIN(one, two) ((one) < (two) ? (one) : (two))",
    "MAX": "#define MAX(one, two) ((one) > (two) ? (one) : (two))",
    "least": "static inline long least(long one, long two) { return one < two ? one : two; }",
    "most": "static inline long most(long one, long two) { return one > two ? one : two; }",
}


@dataclass
class Block:
    """An open loop or branch. It joins its parent when it closes, so until then a line that is
    added to the parent comes before it."""

    counter: str | None = None
    low: Affine | None = None  # these two bound the counter, and may be loose
    high: Affine | None = None
    first: Affine | None = None
    step: int = 1
    lines: list = field(default_factory=list)
    tail: list = field(default_factory=list)
    shortcuts: dict = field(default_factory=dict)


class Kernel:
    def __init__(self, rng, style):
        self.rng, self.style = rng, style
        self.sizes = {}  # the largest value of each, by its spelling
        self.requirements = []  # sums of sizes that must not be negative
        self.volumes = []  # lists of sums of sizes, whose products must stay small
        self.arrays = []
        self.definitions = {}  # at file scope, by name
        self.variables = {}  # the declarations on top, by name
        self.results = []  # integers and pointers to read after the loops
        self.returned = []
        self.blocks = [Block()]
        self.name_counts = {}
        self.loop_count = 0
        self.may_overlap = not style.restrict
        self.sum_type = None  # unless it must be one

    def chance(self, probability):
        return self.rng.random() < probability

    def fresh(self, stem):
        """Numbers start at 2, as <math.h> has j0, j1, y0 and y1."""
        count = self.name_counts[stem] = self.name_counts.get(stem, 1) + 1
        return f"{stem}{count}"

    def size(self, name, least=None, most=140):
        name = {"arguments": name, "fields": f"g->{name}", "macros": name.upper()}[self.style.sizes]
        self.sizes[name] = most
        if least is not None:
            self.require(affine(name) - least)
        if self.style.is_unsigned:
            self.require(affine(name))
        return affine(name)

    def open_loops(self):
        return [block for block in self.blocks if block.counter]

    def lowest(self, value):
        """A lower bound in the sizes alone."""
        value = affine(value)
        for loop in reversed(self.open_loops()):
            end = loop.low if value.factor(loop.counter) > 0 else loop.high
            value = value.replace(loop.counter, end)
        return value

    def highest(self, value):
        return self.lowest(affine(value) * -1) * -1

    def require(self, value):
        self.requirements.append(self.lowest(value))

    def write(self, line):
        self.blocks[-1].lines.append(line)

    def assign(self, target, value, operator="="):
        if hasattr(target, "array"):
            target.array.is_written = True
        self.write(f"{target} {operator} {value};")

    def temporary(self, stem, value, kind=None, on_top=False):
        name, kind = self.fresh(stem), kind or self.style.element
        if on_top or self.style.temporaries_on_top:
            self.variables[name] = f"{kind} {name} = 1;"
            self.assign(name, value)
            if on_top or self.style.read_afterwards:
                self.returned.append(name)
        else:
            self.write(f"{kind} {name} = {value};")
        return name

    def compare(self, left, operator, right):
        if not self.style.is_unsigned:
            return f"{left} {operator} {right}"
        # Nothing is subtracted, as that could wrap; and a comparison with 0 may draw a warning.
        difference = affine(left) - right
        sides = difference.positive_part(), (difference * -1).positive_part()
        shift = int("0" in map(str, sides))
        return f"{sides[0] + shift} {operator} {sides[1] + shift}"

    def extreme(self, operator, one, other):
        """The smaller of two integers for "<", and the larger for ">"."""
        helper = self.rng.choice(
            {"<": ["MIN", "least", None], ">": ["MAX", "most", None]}[operator]
        )
        if helper is None or self.style.is_unsigned:
            return affine(f"({self.compare(one, operator, other)} ? {one} : {other})")
        self.definitions[helper] = HELPERS[helper].replace("long", self.style.counter)
        return affine(f"{helper}({one}, {other})")

    def clamped(self, index, extent):
        if self.chance(0.5) and not self.style.is_unsigned:
            return self.extreme("<", self.extreme(">", index, 0), extent - 1)
        below, above = self.compare(index, "<", 0), self.compare(index, ">=", extent)
        return affine(f"({below} ? 0 : {above} ? {extent - 1} : {index})")

    def wrapped(self, counter, offset, extent):
        """The offset is at least -1."""
        index = counter + offset + (extent if offset < 0 else 0)
        return affine(f"({grouped(index)} % {grouped(extent)})")

    @contextmanager
    def block(self, head, block, note=""):
        self.blocks.append(block)
        yield
        self.blocks.pop()
        body = block.lines + block.tail
        is_one_statement = sum(not line.startswith((INDENT, "}")) for line in body) == 1
        is_bare = is_one_statement and block.counter and self.chance(0.7)
        self.write(head + ("" if is_bare else " {") + note)
        self.blocks[-1].lines += [INDENT + line for line in body] + ([] if is_bare else ["}"])

    @contextmanager
    def do_block(self, test, block, note):
        with self.block("do", block, note):
            yield
        lines = self.blocks[-1].lines
        start = -len(block.lines) - len(block.tail) - 2
        lines[-1] = f"}} while ({test});"
        lines[start:] = [f"if ({test}) {{", *(INDENT + line for line in lines[start:]), "}"]

    def when(self, condition):
        return self.block(f"if ({condition})", Block())

    def otherwise(self):
        return self.block("else", Block())

    def declare_counter(self, name):
        is_read = self.style.read_afterwards
        if is_read and name not in self.variables:
            self.results.append(name)
        self.variables[name] = f"{self.style.counter} {name}{' = 77' if is_read else ''};"

    def stepping(self, name, start, end, step):
        """The first value, the test and the step of a loop over start <= name < end."""
        is_odd = self.style.odd_loops and self.chance(0.5)
        if step < 0 and (self.style.is_unsigned or (is_odd and step == -1)):
            return end, f"{name}-- > {start}", ""
        if step < 0:
            return (
                end - 1,
                f"{name} >= {start}",
                f"{name}--" if step == -1 else f"{name} -= {-step}",
            )
        tests = [f"{name} < {end}"]
        if is_odd:
            tests = [f"{end} > {name}", self.compare(affine(name) + 1, "<=", end)]
        if is_odd and not self.style.is_unsigned:
            tests.append(f"{name} <= {end - 1}")
        # The sizes alone must ensure that a loop which tests with != meets its bound.
        trips = self.lowest(end - start)
        if is_odd and step == 1 and trips.is_never_negative() and set(trips.terms) <= {*self.sizes}:
            tests.append(f"{name} != {end}")
        test = self.rng.choice(tests)
        if "!=" in test:
            self.require(end - start)
        return start, test, f"{name}++" if step == 1 else f"{name} += {step}"

    @contextmanager
    def loop(self, name, low, end, step=1, floor=None, cap=None, parallel=False):
        """Over max(low, floor) <= name < min(end, cap), downwards for a negative step. `parallel`
        promises that the iterations are independent where no arrays overlap."""
        low, end = affine(low), affine(end)
        if self.style.is_unsigned:
            self.require(end)
            step = max(step, -1)
        is_while = self.style.odd_loops and self.chance(0.25)
        name = self.fresh(name) if is_while else name
        start = low if floor is None else self.extreme(">", low, floor)
        stop = end if cap is None else self.extreme("<", end, cap)
        initial, test, advance = self.stepping(name, start, stop, step)
        block = Block(name, low, end - 1, start if step > 0 else stop - 1, step)
        is_on_top = is_while or self.style.counters_on_top
        if is_on_top:
            self.declare_counter(name)
        setting = f"{'' if is_on_top else self.style.counter + ' '}{name} = {initial}"
        head = f"for ({setting}; {test}; {advance})"
        if is_while:
            self.write(f"{setting};")
            head, block.tail = f"while ({test})", [f"{advance};"] if advance else []
        is_do = is_while and advance and self.chance(0.4)
        self.loop_count += 1
        # The number lets the harness find the loop again in the output.
        note = f" /* loop {self.loop_count} */"
        with self.do_block(test, block, note) if is_do else self.block(head, block, note):
            self.volumes.append([self.highest(each.high + 1) for each in self.open_loops()])
            yield affine(name)
            if parallel and advance and self.style.pragmas:
                self.blocks[-2].lines.append(self.pragma(name, block))

    def pragma(self, name, block):
        text = "\n".join(block.lines)
        inner = [each for each in self.variables if each != name and f"for ({each} =" in text]
        private = f" private({', '.join(inner)})" if inner else ""
        return f"#pragma omp parallel for{private}{self.rng.choice(['', ' schedule(static)'])}"

    @contextmanager
    def loops(self, ranges, parallel=False):
        """A perfect nest over {name: (low, end)}, outermost first. Gives the counters by name."""
        with ExitStack() as stack:
            counters = {}
            for name, (low, end) in ranges.items():
                loop = self.loop(
                    name, low, end, self.any_step(), parallel=parallel and not counters
                )
                counters[name] = stack.enter_context(loop)
            yield counters

    def any_step(self):
        return self.rng.choices([1, -1, 2, 3, -2], [40, 4, 1, 1, 1])[0]

    def innermost_loop_of(self, value):
        """The depth of the last loop whose counter is in it; None if a branch lies in between,
        which may be all that keeps the value in range."""
        for depth in range(len(self.blocks) - 1, 0, -1):
            counter = self.blocks[depth].counter
            if counter is None:
                break
            if mentions(value, counter):
                return depth
        return None
