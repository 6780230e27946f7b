"""The habits of a function's imaginary author. None of them changes what the loops compute."""

from dataclasses import dataclass

ELEMENT_BYTES = {"double": 8, "float": 4, "int": 4, "uint8_t": 1}
REALS = ("double", "float")


def pick(rng, **weights):
    return rng.choices(list(weights), list(weights.values()))[0]


@dataclass(frozen=True)
class Style:
    element: str
    counter: str
    sizes: str  # arguments, fields or macros
    arrays: str  # the usual form; see arrays.py
    shortcut: str  # what stands for a part of some subscripts
    counters_on_top: bool
    temporaries_on_top: bool
    read_afterwards: bool
    odd_loops: bool
    pitches: bool
    restrict: bool
    pragmas: bool
    reassociate: bool

    @property
    def is_unsigned(self):
        return self.counter in ("unsigned", "size_t")

    def labels(self):
        """For the summary, which shows what stops the rewriter."""
        return [
            name if value is True else f"{name}={value}"
            for name, value in vars(self).items()
            if value
        ]


def draw_style(rng, only_sums):
    """`only_sums`: on whole numbers, the function's result does not depend on their order."""
    element = pick(rng, double=9, float=6, int=3, uint8_t=2)
    sizes = pick(rng, arguments=15, fields=3, macros=2)
    unsigned = 0 if sizes == "macros" else 2
    variable_length = 0 if sizes == "fields" else 7
    static = 12 if sizes == "macros" else 0
    # A variable that passes from one iteration to the next would race under a pragma.
    pragmas = rng.random() < 0.1
    carried = 0 if pragmas else 1
    return Style(
        element=element,
        counter=pick(rng, int=14, long=2, size_t=unsigned, unsigned=unsigned / 2),
        sizes=sizes,
        arrays=pick(rng, vla=variable_length, flat=8, rows=3, macro=1, members=1, static=static),
        shortcut=pick(rng, none=12, index=2, row=2, running=carried, walking=carried),
        counters_on_top=rng.random() < 0.4,
        temporaries_on_top=rng.random() < 0.4 * carried,
        read_afterwards=rng.random() < 0.5 * carried,
        odd_loops=rng.random() < 0.3 * carried,
        pitches=rng.random() < 0.35,
        restrict=rng.random() < 0.12,
        pragmas=pragmas,
        reassociate=(only_sums or element not in REALS) and rng.random() < 0.25,
    )
