"""All that a seed decides."""

import random
from dataclasses import dataclass

from . import algebra, constructs, sweeps, tables
from .affine import mentions
from .kernel import Kernel
from .runs import draw_sizes, runs_file
from .scattered import scattered
from .source import caller_file, kernel_file
from .style import draw_style

FAMILIES = {
    scattered: 14,
    algebra.contraction: 8,
    algebra.triangular_product: 2,
    algebra.filtering: 3,
    algebra.substitution: 2,
    algebra.elimination: 2,
    algebra.factorisation: 2,
    algebra.search: 1,
    algebra.pairs: 1,
    sweeps.stencil_in_place: 2,
    sweeps.red_black: 1,
    sweeps.stencil_of_fields: 3,
    sweeps.stencil_of_pointers: 3,
    sweeps.stencil_of_layers: 2,
    sweeps.pipeline: 2,
    sweeps.line_solves: 2,
    sweeps.recursive_filter: 1,
    tables.alignment: 1,
    tables.closure: 1,
    tables.intervals: 1,
    tables.knapsack: 1,
    constructs.census: 2,
    constructs.counted_sweep: 1,
    constructs.copied_rows: 1,
    constructs.complex_product: 1,
    constructs.private_array: 3,
    constructs.flat_loop: 2,
    constructs.own_tiles: 3,
}
ONLY_SUMS = {algebra.contraction, algebra.triangular_product, algebra.filtering, algebra.pairs}

SANITIZED = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
VECTORISED = ("-O3", "-march=native")


@dataclass(frozen=True)
class Build:
    compiler: str
    flags: tuple

    @property
    def has_threads(self):
        return "-fopenmp" in self.flags


BUILDS = [
    Build("gcc", SANITIZED),
    Build("clang", VECTORISED),
    Build("gcc", (*SANITIZED, "-fopenmp")),
    Build("clang", SANITIZED),
    Build("gcc", VECTORISED),
    Build("clang", (*SANITIZED, "-fopenmp")),
    Build("gcc", SANITIZED),
    Build("gcc", (*VECTORISED, "-fopenmp")),
]
# So many seeds in a row have the same build, and can share a program.
BATCH = 8

CACHES = [
    ["512,2,32"],
    ["1K,4,64", "4K,4,64"],
    ["1K,8,16", "4K,8,16", "16K,8,16"],
    ["2K,8,64", "16K,8,64"],
    ["4K,4,64", "32K,8,64", "256K,16,64"],
    ["32K,8,64", "1M,16,64"],
]


@dataclass
class Case:
    seed: int
    labels: list  # the family, and then the style
    files: dict
    options: list  # of `tilewright tile`
    build: Build
    is_forced: bool  # the new loops run even at sizes where they are not worthwhile


def draw_options(rng, kernel, text, build):
    options = [word for level in rng.choice(CACHES) for word in ("--cache", level)]
    for name, most in kernel.sizes.items():
        # Small macros would leave the rewriter nothing to gain.
        share = 0.8 if name.isupper() else 0.4
        if rng.random() < share and mentions(text, name) and f"(void){name};" not in text:
            options += ["--param", f"{name}={rng.choice([most // 2, most, 4 * most, 512])}"]
    if kernel.style.reassociate:
        options.append("--reassociate")
    # Code for threads must also be right without them.
    if rng.random() < (0.8 if build.has_threads else 0.1):
        return [*options, "--threads", "4", "--", "-fopenmp"]
    return [*options, "--threads", rng.choice(["1", "4"])]


def draw_case(seed):
    rng = random.Random(seed)
    family = rng.choices(list(FAMILIES), list(FAMILIES.values()))[0]
    kernel = Kernel(rng, draw_style(rng, family in ONLY_SUMS))
    family(kernel)
    has_macros = kernel.style.sizes == "macros"
    macros = draw_sizes(rng, kernel, rng.choice(["odd", "large"])) if has_macros else {}
    build = BUILDS[seed // BATCH % len(BUILDS)]
    text = kernel_file(kernel, macros)
    files = {
        "original.c": text,
        "caller.c": caller_file(kernel),
        "runs.txt": runs_file(rng, kernel, macros, build.has_threads),
    }
    labels = [f"family={family.__name__}", *kernel.style.labels()]
    options = draw_options(rng, kernel, text, build)
    return Case(seed, labels, files, options, build, rng.random() < 0.9)
