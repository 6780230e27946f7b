"""Adjacent nests that `tilewright tile` rewrites as one."""

import os
import random
import re
import subprocess
from pathlib import Path

from test_tile_checks import COMPILERS, WARNINGS, compile_quietly, tile

FUNCTION_COUNT = max(4, round(8 * float(os.environ.get("TILEWRIGHT_TEST_ROUNDS", "1"))))
CACHES = ["--cache", "32K,8,64", "--cache", "512K,8,64"]

PAIR = """\
void step(int n, double *u, double *change) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 0; j < n; j++)
            change[i * n + j] = u[(i - 1) * n + j] + u[(i + 1) * n + j];
    /* now add it */
    for (int i = 1; i < n - 1; i++)
        for (int j = 0; j < n; j++)
            u[i * n + j] += 0.1 * change[i * n + j];
}
"""

DRIVER = r"""
#include <stdio.h>
#include <string.h>
enum { MOST = 300, ROOM = MOST * MOST };
static double data[2][5][ROOM];
typedef double kernel(int, double *, double *, double *, double *, double *);

static double run(kernel *f, int n, double (*p)[ROOM]) {
    for (int k = 0; k < 5 * ROOM; k++)
        p[k / ROOM][k % ROOM] = k % 101 * 0.013;
    return f(n, p[0], p[1], p[2], p[3], p[4]);
}

static void compare(const char *name, kernel *old, kernel *new) {
    static const int sizes[] = {0, 3, 7, MOST - 1};
    for (int k = 0; k < 4; k++)
        if (run(old, sizes[k], data[0]) != run(new, sizes[k], data[1]) ||
            memcmp(data[0], data[1], sizeof *data))
            printf("%s differs at %d\n", name, sizes[k]);
}
"""


def random_nest(rng):
    def cell():
        row, column = rng.choice(["ij", "ij", "ij", "ji"])
        up, left = (rng.choice(["", "", " + 1", " - 1"]) for _ in range(2))
        return f"{rng.choice('abc')}[({row}{up}) * n + {column}{left}]"

    rows = rng.choice(["for (i = 1; i < n - 1; i++)"] * 5 + ["for (i = n - 2; i > 0; i--)"])
    columns = f"for (j = 1; j < {rng.choice(['n - 1'] * 4 + ['i'])}; j++)"
    matrix, vector = f"{rng.choice('abc')}[i * n + j]", rng.choice("xy")
    body = rng.choice(
        [
            f"{columns} {matrix} = 0.5 * {cell()} - 0.25 * {cell()};",
            f"{columns} {{ t = {cell()} / 4; {matrix} += t; }}",
            f"{columns} {vector}[{rng.choice('ij')}] += 0.01 * {cell()};",
            f"{{ t = 0; {columns} t += {cell()}; {vector}[i] = t / n; }}",
            f"{vector}[i] = x[i - 1] / 2 + {matrix.replace('j', 'i')};",
        ]
    )
    return f"    {rows}\n        {body}\n"


def random_function(seed):
    rng = random.Random(seed)
    nests = "".join(random_nest(rng) for _ in range(rng.randint(2, 4)))
    return (
        f"double f{seed}(int n, double *a, double *b, double *c, double *x, double *y) {{\n"
        f"    int i = 0, j = 0;\n    double t = 0;\n{nests}"
        f"    return {rng.choice(['0', '0', 'i + t'])};\n}}\n"
    )


def test_a_producer_is_fused_with_its_consumer(tilewright):
    nests, output = tile(PAIR, "old.c", "new.c", *CACHES)
    assert [(nest["changed"], nest["reason"].split(";")[0]) for nest in nests] == [
        (True, "fused with the loops at line 6"),
        (True, "fused with the loops at line 2"),
    ]
    assert output.count(b"/* tilewright:") == output.count(b"/* now add it */") == 1
    assert b"once" not in output
    compile_quietly(COMPILERS[0], *WARNINGS, "-fsyntax-only", "new.c")
    assert tile(output)[1] == output


def test_nests_whose_data_fit_the_cache_stay_apart(tilewright):
    _, output = tile(PAIR, "old.c", "new.c", *CACHES, "--param", "n=100")
    assert b"fused" not in output


def test_random_runs_keep_every_bit(tilewright):
    source = "".join(map(random_function, range(FUNCTION_COUNT)))
    _, output = tile(source, "old.c", "new.c", *CACHES)
    assert output.count(b"tilewright: fused") >= FUNCTION_COUNT // 4
    calls = "".join(f'compare("f{k}", old_f{k}, f{k});' for k in range(FUNCTION_COUNT))
    old = re.sub(r"^double f", "double old_f", source, flags=re.MULTILINE)
    Path("main.c").write_text(f'#include "new.c"\n{old}{DRIVER}int main(void) {{{calls}}}\n')
    flags = ["-ffp-contract=off", "-DTILED_WORTHWHILE(test)=1", "-fopenmp"]
    compile_quietly(COMPILERS[0], *flags, "main.c", "-o", "main")
    done = subprocess.run(["./main"], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "")
