"""New loops in cases that random nests seldom reach: odd names, and counters at their limits."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import Command
from random_nests import rewriting

KERNELS = r"""
#include <limits.h>
enum { SIDE = 150 };
typedef double matrix[SIDE][SIDE];

void product(int n, matrix a, matrix b, matrix c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

void our_names(int n, matrix a, matrix b, matrix c) {
    const double j_end = 0.5, a_0 = 0.25, scratch = 2;
    for (int part = 0; part < n; part++)
        for (int j = 0; j <= part; j++) {
            double memory = j_end;
            for (int part_tile = 0; part_tile < n; part_tile++)
                memory += a[part][part_tile] * b[part_tile][j] + a_0;
            c[part][j] = memory * scratch;
        }
}

void unlike_lengths(unsigned n, unsigned m, matrix a, matrix b) {
    for (unsigned i = 1; i < n; i++) {
        for (unsigned j = 0; j < n; j++) {
            for (unsigned k = 2; k < m; k++)
                a[j][k + 3] += a[j][k + 1] / 500 + b[j][i];
            for (unsigned k = 0; k < n; k++)
                a[k][2] = (b[0][0] + a[k][2]) / 2;
        }
        for (unsigned j = 0; j < n - 1; j++)
            for (unsigned k = 0; k + 2 <= m; k++)
                a[i][k + 3] -= (a[j + 1][k + 1] + a[i + 2][k + 2]) / 500;
        for (unsigned j = 0; j < m; j++)
            for (unsigned k = 0; k < m - 1; k++)
                a[i + 1][k] = (b[j + 1][i + 1] + a[i + 1][k]) / 2;
    }
}

void sweep(int n, double **a) {
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j]) / 3.01;
}

void counted_sweep(int n, double **a, long *total) {
    long count = 0;
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++) {
            a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j]) / 3.01;
            count += a[i][j] > 0.3;
        }
    *total = count;
}

struct fields {
    double *u, *v;
};

void dead_branch(int n, const struct fields *f) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            if (i < n)
                f->u[i * SIDE + j] /= 3;
            else
                f->u[i * SIDE + j] = f->v[j];
        }
}

void swapped_rows(int n, int m, double (*u)[m], double (*v)[m]) {
    for (int t = 0; t < 4; t++) {
        for (int j = 0; j < n; j++)
            for (int i = 1; i < n; i++)
                v[i][j] = (u[i - 1][j] + u[i][j]) / 2;
        double (*spare)[m] = u;
        u = v;
        v = spare;
    }
}

void rising(int low, int end, matrix a, matrix b, matrix c) {
    for (int i = low; i < end; i++)
        for (int j = low; j < end; j++)
            for (int k = low; k < end; k++)
                c[i - low][j - low] += a[i - low][k - low] * b[k - low][j - low] + j;
}

void falling(int high, int end, matrix a, matrix b) {
    for (int j = high; j > end; j--)
        for (int i = high; i > end; i--)
            a[high - i][high - j] += b[high - i][j - end] * i;
}

void skewed(int low, int end, matrix a) {
    for (int t = low; t < end; t++)
        for (int i = low + 1; i < end; i++)
            for (int j = low + 1; j < end; j++)
                a[i - low][j - low] = (a[i - low - 1][j - low] + a[i - low][j - low - 1] +
                                       a[i - low + 1][j - low] + a[i - low][j - low + 1]) / 4;
}

void strided(int low, int end, matrix a, matrix b) {
    for (int j = low; j < end; j++)
        for (int i = low; i < end - 2; i += 3)
            a[i - low][j - low] += b[i - low][j - low] * i;
}

void fixed(matrix a, matrix b, matrix c) {
    for (int i = INT_MAX - 139; i < INT_MAX; i++)
        for (int j = INT_MIN; j < INT_MIN + 139; j++)
            for (int k = 0; k < 139; k++)
                c[i - (INT_MAX - 139)][j - INT_MIN] += a[INT_MAX - i][k] * b[k][j - INT_MIN] + i;
}

void natural(unsigned low, unsigned end, matrix a, matrix b) {
    for (unsigned j = low; j < end; j++)
        for (unsigned i = low; i < end; i++)
            a[i - low][j - low] += b[i - low][j - low] * i;
}

void wide(long low, long end, matrix a, matrix b) {
    for (long j = low; j < end; j++)
        for (long i = low; i < end; i++)
            a[i - low][j - low] += b[i - low][j - low] * (double)i;
}
"""

# A call, and whether the new loops must run.
CALLS = {
    "product(141, a, b, c)": True,
    "our_names(141, a, b, c)": True,
    "unlike_lengths(141, 70, a, b)": True,
    "unlike_lengths(70, 141, a, b)": True,
    "dead_branch(141, &(struct fields){a[0], b[0]})": True,
    "swapped_rows(141, SIDE, a, b)": True,
    "rising(INT_MAX - 141, INT_MAX, a, b, c)": True,
    "rising(INT_MIN, INT_MIN + 141, a, b, c)": True,
    "rising(INT_MAX, INT_MIN, a, b, c)": False,
    "falling(INT_MAX, INT_MAX - 141, a, b)": True,
    "falling(INT_MIN + 141, INT_MIN, a, b)": True,
    "skewed(INT_MAX - 141, INT_MAX, a)": True,
    "skewed(INT_MIN, INT_MIN + 141, a)": True,
    "strided(INT_MAX - 140, INT_MAX, a, b)": True,
    "strided(INT_MIN, INT_MIN + 140, a, b)": True,
    "fixed(a, b, c)": True,
    "natural(UINT_MAX - 141, UINT_MAX, a, b)": True,
    "wide(100000000000, 100000000141, a, b)": True,
    "wide(LONG_MAX - 141, LONG_MAX, a, b)": False,
    "wide(LONG_MIN, LONG_MIN + 141, a, b)": False,
}

MAIN = r"""
#include <stdio.h>
static long has_passed;
#define __builtin_expect(test, likely) (has_passed = (test))
#include SOURCE

static matrix a, b, c;

static void fill(matrix m, int seed) {
    for (int k = 0; k < SIDE * SIDE; k++)
        m[k / SIDE][k % SIDE] = (k * 37 + seed) % 101 / 103.0;
}

static unsigned long long hash(matrix m) {
    unsigned long long sum = 0;
    for (size_t k = 0; k < sizeof(matrix); k++)
        sum = sum * 1000003 + ((const unsigned char *)m)[k];
    return sum;
}

#define TRY(call)                                          \
    fill(a, 1), fill(b, 20), fill(c, 50), has_passed = 0; \
    call;                                                  \
    printf("%ld %llx %llx %llx\n", has_passed, hash(a), hash(b), hash(c));

int main(void) {
    CALLS
}
""".replace("CALLS", "\n    ".join(f"TRY({call})" for call in CALLS))

# Left to itself, isl's scheduler works on this for minutes.
HARD = r"""
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
void hard(long n, double b[][n + 3]) {
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            for (long k = 0; k < n - 1; k++) {
                for (long l = 2; l < n; l++) {
                    b[j][MAX(i - 2, 0)] = b[j + k + 1][(k + 6) % (n + 3)];
                    b[k + 2][j + 3] = 1;
                }
                for (long l = MAX(2, j - 5); l < MIN(n, j + 7); l++)
                    b[j + n + 2 - l][MIN(l + 5, n + 2)] += 1;
            }
            for (long k = 0; k < n; k++)
                for (long l = MAX(2, k - 5); l < MIN(n - 1, k + 7); l++)
                    b[i + 2][k / 2] += b[i + n - k][j + 3];
        }
}
"""

FLAGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror", "-ffp-contract=off", "-fopenmp"]
FLAGS += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
MACHINE = ["--cache", "8K,8,64", "--cache", "64K,8,64", "--threads", "4"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    (folder / "original.c").write_text(KERNELS)
    (folder / "main.c").write_text(MAIN)
    Command()("tile", "original.c", "-o", "tiled.c", *MACHINE, "--", "-fopenmp", cwd=folder)
    return folder


def lines_from(folder, version):
    line = ["gcc", *FLAGS, f'-DSOURCE="{version}.c"', "main.c", "-o", version]
    subprocess.run(line, cwd=folder, check=True)
    done = subprocess.run([folder / version], stdout=subprocess.PIPE, check=True, timeout=120)
    return [line.split() for line in done.stdout.splitlines()]


def text_of(folder, function):
    pattern = rf"^void {function}\(.*?^}}"
    return re.search(pattern, (folder / "tiled.c").read_text(), re.DOTALL | re.MULTILINE).group()


def new_loops(folder, function):
    text = text_of(folder, function)
    return text[text.index("for (long long") :]


def test_every_bit_is_kept(folder):
    old, new = lines_from(folder, "original"), lines_from(folder, "tiled")
    found = {c: (b[0] == b"1", a[1:] == b[1:]) for c, a, b in zip(CALLS, old, new, strict=True)}
    assert found == {call: (runs_new, True) for call, runs_new in CALLS.items()}


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang_takes_swapped_rows_of_variable_length_into_threads(folder):
    assert "TILED_OMP" in text_of(folder, "swapped_rows")
    subprocess.run(["clang", *FLAGS, "-c", "tiled.c"], cwd=folder, check=True)


def test_no_bound_comes_from_the_limit_of_a_type(folder):
    assert not re.search(r"\d{7}", re.sub(r">\s+\d+\)\)", "", new_loops(folder, "unlike_lengths")))


def test_threads_do_not_share_a_sum(folder):
    assert "TILED_OMP" not in text_of(folder, "counted_sweep")
    assert "TILED_OMP" in text_of(folder, "sweep")


def test_a_product_has_no_needless_braces_or_conditions(folder):
    text = new_loops(folder, "product")
    conditions = re.findall(r"^ *if \(([^{]*)\{", text, re.MULTILINE)
    assert conditions
    assert not any("_tile" in condition or ">" in condition for condition in conditions)
    assert not re.search(r"\{\n *\{\n", text)


def test_dependences_that_are_hard_to_schedule_take_little_time(tilewright, tmp_path):
    (tmp_path / "hard.c").write_text(HARD)
    before = os.times().children_user
    tilewright("tile", "hard.c", "--param", "n=560")
    assert os.times().children_user - before < 20


def test_the_random_tests_recognise_the_loops_that_they_edit(folder):
    text = text_of(folder, "product")
    threaded, independent = text.count("TILED_OMP("), text.count("TILED_INDEPENDENT")
    assert len(rewriting.THREADING_TEST.findall(text)) == threaded > 0
    assert len(rewriting.UNORDERED_LOOP.findall(text)) == threaded + independent
