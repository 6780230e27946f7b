"""Wholly random imperfect nests, with random affine subscripts."""

from . import values
from .affine import affine, grouped
from .arrays import Array
from .kernel import Block

MARGIN = 3


class Scatterer:
    def __init__(self, kernel):
        self.kernel, self.rng = kernel, kernel.rng
        self.sizes = [kernel.size(name, least=0) for name in "nm"[: self.rng.choice([1, 1, 2])]]
        ranks = [2, *self.rng.choices([0, 1, 2, 3], [1, 4, 10, 1], k=self.rng.randint(1, 4))]
        self.arrays = [
            Array(kernel, name, *(self.extent() for _ in range(rank)))
            for name, rank in zip("abcde", ranks, strict=False)
        ]
        # With few targets there are fewer dependences, and so more nests that can be reordered.
        self.targets = self.arrays[: self.rng.randint(1, len(self.arrays))]
        self.wildness = self.rng.choice([0.03, 0.1, 0.4])
        self.scalars = []
        self.statements_left = self.rng.randint(1, 5)

    def is_wild(self):
        return self.kernel.chance(self.wildness)

    def extent(self):
        count = 2 if self.kernel.chance(0.2) else 1
        return sum(self.rng.choices(self.sizes, k=count)) + MARGIN

    def counters(self):
        return [affine(loop.counter) for loop in self.kernel.open_loops()]

    def subscript(self, extent, unused):
        kernel = self.kernel
        for _ in range(8):
            counter = self.rng.choice(unused or self.counters())
            index = counter
            if self.is_wild():
                index *= self.rng.choice([1, -1, 2])
                index += self.rng.choice(self.counters()) * self.rng.choice([0, 1, -1])
            lowest = kernel.lowest(index)
            index += (lowest * -1).positive_part() + self.rng.choice([0, 0, 1, 1, 2, 3])
            if (extent - 1 - kernel.highest(index)).is_never_negative():
                unused[:] = [each for each in unused if each is not counter]
                return self.bent(index, extent) if self.is_wild() and self.is_wild() else index
        return affine(self.rng.randrange(MARGIN))

    def bent(self, index, extent):
        return self.rng.choice(
            [
                lambda: affine(f"({grouped(index)} / 2)"),
                lambda: affine(f"({grouped(index)} % 3)"),
                lambda: self.kernel.clamped(index + self.rng.choice([-2, 4]), extent),
                lambda: self.kernel.wrapped(index, self.rng.choice([-1, 4]), extent),
            ]
        )()

    def element(self, arrays):
        array, unused = self.rng.choice(arrays), self.counters()
        return array[[self.subscript(extent, unused) for extent in array.extents]]

    def operand(self):
        if self.scalars and self.kernel.chance(0.3):
            return self.rng.choice(self.scalars)
        return self.element(self.arrays)

    def condition(self):
        kernel = self.kernel
        one, other = self.rng.choices(self.counters(), k=2)
        kind = self.rng.randrange(4)
        if kind == 0:
            return values.is_large(kernel, self.operand())
        if kind == 1:
            return f"{grouped(one + other + 1)} % {self.rng.choice([2, 3])} == 1"
        if kind == 2 or one is other:
            other = self.rng.choice([affine(2), self.sizes[0] - 3])
        operator = self.rng.choice(["<", ">=", "==", "!="])
        return kernel.compare(one, operator, other + self.rng.randint(0, 2))

    def statement(self, *operands):
        kernel = self.kernel
        self.statements_left -= 1
        is_scalar = self.scalars and not operands and kernel.chance(0.4)
        target = self.rng.choice(self.scalars) if is_scalar else self.element(self.targets)
        operands = [*operands, *(self.operand() for _ in range(self.rng.randint(1, 2)))]
        if kernel.chance(0.4):
            term = f"({values.blend(kernel, *operands)})"
            values.accumulate(kernel, target, values.bounded(kernel, term))
        else:
            kernel.assign(target, values.blend(kernel, *operands, *[target][: kernel.chance(0.5)]))

    def switch(self):
        kernel = self.kernel
        choice = f"{self.rng.choice(self.counters())} % 3"
        if kernel.chance(0.5):
            choice = f"{values.is_large(kernel, self.operand())} ? 1 : 2"
        with kernel.block(f"switch ({choice})", Block()):
            for label in "case 1:", "default:":
                kernel.write(label)
                self.statement()
                kernel.write(self.rng.choice(["break;", "break;", "__attribute__((fallthrough));"]))
            kernel.blocks[-1].lines[-1] = "break;"

    def branch(self):
        kernel = self.kernel
        can_skip = not kernel.style.odd_loops and kernel.style.shortcut == "none"
        if can_skip and kernel.chance(0.25):
            with kernel.when(self.condition()):
                kernel.write("break;" if kernel.chance(0.3) else "continue;")
            self.statement()
            return
        if kernel.chance(0.15):
            self.switch()
            return
        with kernel.when(self.condition()):
            self.statement()
        if kernel.chance(0.4):
            with kernel.otherwise():
                self.statement()

    def bounds(self):
        size = self.rng.choice(self.sizes)
        low, end = self.rng.choice([0, 0, 1, 2]), size - self.rng.choice([0, 0, 1])
        if not self.counters() or not self.kernel.chance(0.15 + self.wildness):
            return {"low": low, "end": end}
        outer = self.rng.choice(self.counters())
        return self.rng.choice(
            [
                {"low": outer + low, "end": end},
                {"low": low, "end": outer + self.rng.randint(0, 1)},
                {"low": low, "end": end, "floor": outer - 5, "cap": outer + 7},
                {"low": low, "end": end, "cap": 2 * outer + 1},
                {"low": 0, "end": 3},
            ]
        )

    def nest(self, names):
        kernel = self.kernel
        with kernel.loop(names[0], step=kernel.any_step(), **self.bounds()):
            has_scalar = kernel.chance(0.2)
            if has_scalar:
                self.scalars.append(kernel.temporary("s", self.element(self.arrays)))
            self.body(names[1:])
            if has_scalar:
                self.statement(self.scalars.pop())

    def body(self, names):
        parts = ["nest" if names else "statement"]
        while len(parts) < self.statements_left and self.kernel.chance(0.35):
            parts.append(self.rng.choice([parts[0], "statement"]))
        self.rng.shuffle(parts)
        for part in parts:
            if part == "nest":
                self.nest(names)
            elif self.kernel.chance(0.15):
                self.branch()
            else:
                self.statement()


def scattered(kernel):
    scatterer = Scatterer(kernel)
    if kernel.chance(0.15):
        scatterer.scalars.append(kernel.temporary("carried", "2", on_top=True))
    for _ in range(kernel.rng.choice([1, 1, 1, 2])):
        scatterer.nest("ijkl"[: kernel.rng.choice([2, 2, 3, 3, 3, 4])])
