"""What the planner chooses for well-known nests, and at which sizes it lets the new loops run."""

import re
import subprocess
from pathlib import Path

import pytest
from test_tile_checks import COMPILERS, compile_quietly, tile

MACHINE = ["--cache", "32K,8,64", "--cache", "512K,8,64", "--cache", "32M,16,64", "--threads", "2"]
FLAGS = ["--json", "--", "-mavx2"]

KERNELS = """
void product(int m, int n, int p, const double *a, const double *b, double *c) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < p; k++)
                sum += a[i * p + k] * b[j * p + k];
            c[i * n + j] = sum;
        }
}

void sparse_rows(int m, int n, int p, const double *a, const double *b, double *c) {
    for (int i = 0; i < m; i++)
        for (int k = 0; k < p; k++)
            if (a[i * p + k] != 0)
                for (int j = 0; j < n; j++)
                    c[i * n + j] += a[i * p + k] * b[k * n + j];
}

void chain(int n, double cost[n][n]) {
    for (int span = 1; span < n; span++)
        for (int first = 0; first < n - span; first++)
            for (int cut = first; cut < first + span; cut++)
                cost[first][first + span] += cost[first][cut] * cost[cut + 1][first + span];
}

double dot(int n, const double *x, const double *y) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}
"""


def by_function(*options):
    nests, output = tile(KERNELS, "old.c", "new.c", *MACHINE, *options, *FLAGS)
    return {nest["function"]: nest for nest in nests}, output


def test_each_nest_gets_the_form_that_suits_it(tilewright):
    nests, output = by_function()
    assert re.search(r"tiled .* packed .* jammed .* for vectors", nests["product"]["reason"])
    assert "span innermost, for vectors" in nests["chain"]["reason"]
    assert not nests["sparse_rows"]["changed"]
    assert "skips" in nests["sparse_rows"]["reason"]
    assert not nests["dot"]["changed"]
    assert "no legal order" in nests["dot"]["reason"]
    assert by_function()[1] == output


def test_a_sum_is_split_only_when_that_is_allowed(tilewright):
    nests, _ = by_function("--reassociate", "--function", "dot")
    assert nests["dot"]["changed"]
    Path("main.c").write_text(
        '#include "new.c"\n'
        "static double x[10007];\n"
        "int main(void) {\n"
        "    for (int i = 0; i < 10007; i++) x[i] = i + 1;\n"
        "    return dot(10007, x, x) != 10007.0 * 10008 * 20015 / 6;\n"
        "}\n"
    )
    compile_quietly(COMPILERS[0], "-O2", "main.c", "-o", "main")
    assert subprocess.run(["./main"], timeout=60).returncode == 0


@pytest.mark.skipif(not COMPILERS, reason="no C compiler")
def test_thin_and_small_shapes_keep_the_old_loops(tilewright):
    by_function("--function", "product")
    shapes = {(100, 100, 100): 1, (5, 5, 5): 0, (10000, 2, 2): 0, (1, 1, 10000): 0}
    calls = "".join(f"product({m}, {n}, {p}, a, a, c);" for m, n, p in shapes)
    Path("main.c").write_text(
        "#include <stdio.h>\n"
        "static int tell(int test) { return putchar('0' + test), test; }\n"
        "#define TILED_WORTHWHILE(test) tell(test)\n"
        '#include "new.c"\n'
        f"static double a[20000], c[20000];\nint main(void) {{ {calls} }}\n"
    )
    compile_quietly(COMPILERS[0], "main.c", "-o", "main")
    done = subprocess.run(["./main"], capture_output=True, text=True, timeout=60)
    assert done.stdout == "".join(map(str, shapes.values()))
