"""What surrounds rewritten loops: the run-time checks, the fallback, and the rest of the file.

The kernels walk their arrays by columns, so that there is always something to gain.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import Command

COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]

KERNELS = r"""
struct grid {
    double scale;
    int n;
    double *u;
};

void flat(int n, int m, double *c, const double *a) {
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            c[i * m + j] = c[i * m + j] / 2 + a[i * m + j];
}

void wide(unsigned long n, unsigned long m, unsigned long lead, double *c, const double *a) {
    for (unsigned long j = 0; j < m; j++)
        for (unsigned long i = 0; i < n; i++)
            c[i * lead + j] = c[i * lead + j] / 2 + a[i * lead + j];
}

void strided(int n, int step, double *c, const double *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            c[i * n + j] = c[i * n + j] / 2 + a[i * step + j];
}

void optional(int n, int adds, double *c, const double *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            c[i * n + j] /= 2;
            if (adds)
                c[i * n + j] += a[i * n + j];
        }
}

void swapped(int n, int steps, double *u, double *v) {
    for (int t = 0; t < steps; t++) {
        for (int j = 0; j < n; j++)
            for (int i = 1; i < n; i++)
                v[i * n + j] = u[i * n + j] / 2 + u[(i - 1) * n + j];
        double *spare = u;
        u = v;
        v = spare;
    }
}

void member(int m, const struct grid *g) {
    for (int j = 0; j < m; j++)
        for (int i = 0; i < g->n; i++)
            g->u[i * m + j] += g->scale;
}

void idle(int n, const struct grid *g, const struct grid *unread) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (i < n)
                g->u[i * n + j] /= 2;
            else
                g->u[i * n + j] = unread->u[i];
}

void rows(int n, int m, double **c, double **a) {
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            c[i][j] = c[i][j] / 2 + a[i][j];
}

void jagged(int n, double **c) {
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            c[i][j] = c[i][j] / 2 + j;
}

void masked(int n, double **c, const double *mask) {
    for (int j = 0; j < n; j++)
        for (int i = 1; i < n - 1; i++) {
            double mean = (c[i - 1][j] + c[i + 1][j]) / 2;
            if (mask[i * n + j] > 40)
                c[i][j] = mean;
        }
}

void totals(int n, double *c, const double *a) {
    int j;
    for (j = 0, c[n] = 1; j < n; j++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += a[i * n + j];
        c[j] = sum + c[n];
    }
}

void planes(int n, double ***c) {
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = j; i < n; i++)
                c[i][j][k] = c[i][j][k] / 2 + k;
}
"""
FUNCTIONS = re.findall(r"^void (\w+)", KERNELS, re.MULTILINE)

# A call, and whether the new loops must run. Tables have no spare entries, so the address sanitizer
# sees any load of a row pointer that the kernel does not use.
CALLS = {
    "flat(5, 7, p, p + 35)": True,
    "flat(5, 7, p + 35, p)": True,
    "flat(5, 7, p, p + 34)": False,
    "flat(5, 7, p + 34, p)": False,
    "flat(5, 7, p + 1, p)": False,
    "flat(0, 7, NULL, NULL)": False,
    "flat(INT_MAX, INT_MIN, NULL, NULL)": False,
    "flat(-5, -7, p, p + 35)": False,
    "wide(5, 7, 9, p, p + 43)": True,
    "wide(5, 7, 9, p, p + 42)": False,
    "wide(5, 7, 3, p, p + 100)": False,
    "wide(1, 7, ULONG_MAX, p, p + 100)": False,
    "wide(1, 7, LONG_MAX, p, p + 100)": False,
    "wide(ULONG_MAX, 0, 1UL << 63, p, p + 100)": False,
    "strided(5, 6, p, p + 25)": True,
    "strided(5, -6, p, p + 49)": True,
    "strided(5, -6, p, p + 48)": False,
    "optional(5, 1, p, p + 25)": True,
    "optional(5, 1, p, p + 3)": False,
    "optional(5, 0, p, NULL)": True,
    "optional(5, 0, p, p + 3)": True,
    "swapped(5, 3, p, p + 25)": True,
    "swapped(5, 3, p, p + 20)": False,
    "swapped(5, 3, p, p)": False,
    "member(7, &(struct grid){0.5, 5, p})": True,
    "member(0, NULL)": False,
    "member(1, own_target())": False,
    "rows(5, 7, table(5, 0, 7), table(5, 35, 7))": True,
    "rows(5, 7, table(5, 0, 14), table(5, 7, 14))": True,
    "rows(5, 7, table(5, 56, -14), table(5, 7, 14))": True,
    "rows(5, 7, table(5, 0, 7), table(5, 35, 0))": True,
    "rows(600, 2, table(600, 0, 4), table(600, 2398, -4))": True,
    "rows(5, 7, table(5, 0, 14), table(5, 8, 14))": False,
    "rows(5, 7, table(5, 0, 6), table(5, 100, 7))": False,
    "rows(5, 7, table(5, 0, 0), table(5, 100, 7))": False,
    "rows(5, 7, moved(table(5, 0, 7), 4, 0), table(5, 100, 7))": False,
    "rows(5, 0, NULL, NULL)": False,
    "jagged(6, triangle(6))": True,
    "jagged(6, moved(triangle(6), 3, 5))": False,
    "masked(5, table(5, 0, 5), p + 100)": True,
    "masked(3, moved(table(3, 0, 3), 1, 103), p + 100)": False,
    "totals(5, p, p + 6)": True,
    "totals(5, p, p + 5)": False,
    "totals(without_memory(5), p, p + 6)": False,
    "rows(without_memory(5), 7, table(5, 0, 7), table(5, 35, 7))": False,
    "planes(4, pyramid(4, 16))": True,
    "planes(4, pyramid(4, 11))": False,
}

DRIVER = r"""
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The last test that a rewritten nest expects to pass is the one that leads to its new loops. */
static int ran_new_loops, lacks_memory;
#define __builtin_expect(test, likely) (ran_new_loops = (test))
#define TILED_WORTHWHILE(test) 1
#define __builtin_malloc(bytes) (lacks_memory ? NULL : malloc(bytes))
#define __builtin_realloc(old, bytes) (lacks_memory ? NULL : realloc(old, bytes))
#include "new.c"

static int without_memory(int size) { return lacks_memory = 1, size; }

static double p[2400], expected[2400];
static struct grid own;
static void *blocks[16];
static int block_count;

static void *take(int count) { return blocks[block_count++] = malloc(count * sizeof(void *)); }

static void reset(void) {
    while (block_count)
        free(blocks[--block_count]);
    for (int k = 0; k < 2400; k++)
        p[k] = k * 0.37;
    ran_new_loops = lacks_memory = 0;
}

static double **table(int count, int first, int step) {
    double **t = take(count);
    for (int i = 0; i < count; i++)
        t[i] = p + first + i * step;
    return t;
}

static double **moved(double **t, int row, int to) { return t[row] = p + to, t; }

static double **triangle(int n) {
    double **t = take(n);
    for (int i = 0; i < n; i++)
        t[i] = p + i * (i + 1) / 2;
    return t;
}

static double ***pyramid(int n, int step) {
    double ***t = take(n);
    for (int i = 0; i < n; i++)
        t[i] = table(i + 1, i * step, n);
    return t;
}

static struct grid *own_target(void) { return own = (struct grid){0.5, 1, &own.scale}, &own; }

#define COMPARE(old_call, new_call)                                                     \
    reset(), old_call, memcpy(expected, p, sizeof p), reset(), new_call,                \
        printf("%d %d\n", !memcmp(expected, p, sizeof p), ran_new_loops), fflush(stdout)
"""

SIMPLE = """\
void add(int n, double *c, const double *a) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            c[i * n + j] += a[i * n + j];
}
"""


def compile_quietly(compiler, *arguments):
    done = subprocess.run([compiler, *map(str, arguments)], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def tile(source, name="old.c", output="new.c", *options):
    """The report's nests, and the output."""
    Path(name).write_bytes(source if isinstance(source, bytes) else source.encode())
    report = Command().json("tile", name, "-o", output, *options)
    return report["nests"], Path(output).read_bytes()


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checks")
    nests, _ = tile(KERNELS, folder / "old.c", folder / "new.c")
    assert [nest for nest in nests if not nest["changed"]] == []
    return folder


@pytest.fixture(scope="module")
def outcomes(kernels):
    """For each call: whether the results agree, and whether the new loops ran."""
    declarations = "".join(f"__typeof__({name}) old_{name};\n" for name in FUNCTIONS)
    body = "".join(f"    COMPARE(old_{call}, {call});\n" for call in CALLS)
    (kernels / "main.c").write_text(f"{DRIVER}{declarations}int main(void) {{\n{body}reset();}}\n")
    (kernels / "renamed.c").write_text(re.sub(r"^void ", "void old_", KERNELS, flags=re.MULTILINE))
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    sources = [kernels / "main.c", kernels / "renamed.c"]
    compile_quietly(COMPILERS[0], *sanitizers, *sources, "-o", kernels / "main")
    done = subprocess.run([kernels / "main"], capture_output=True, text=True, timeout=60)
    lines = done.stdout.splitlines()
    assert done.returncode == 0, (list(CALLS)[len(lines) :][:1], done.stderr)
    return {
        call: tuple(word == "1" for word in line.split())
        for call, line in zip(CALLS, lines, strict=True)
    }


def test_every_call_gives_the_originals_bits(outcomes):
    assert [call for call, (agrees, _) in outcomes.items() if not agrees] == []


def test_new_loops_run_just_where_they_may(outcomes):
    assert {call: ran for call, (_, ran) in outcomes.items()} == CALLS


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flags", [["-std=c99"], ["-std=gnu17", "-fopenmp"]], ids=" ".join)
def test_the_output_compiles_without_warnings(kernels, compiler, flags):
    compile_quietly(compiler, *WARNINGS, *flags, "-fsyntax-only", kernels / "new.c")


def test_generated_lines_are_short(kernels):
    assert max(map(len, (kernels / "new.c").read_text().splitlines())) <= 100


def test_a_first_clause_gets_no_loop_of_its_own(kernels):
    assert "long once" not in (kernels / "new.c").read_text()


def test_a_second_rewriting_changes_nothing(kernels, tilewright):
    first = (kernels / "new.c").read_bytes()
    nests, second = tile(first)
    assert second == first
    assert [(nest["function"], nest["reason"]) for nest in nests] == [
        (name, "it has been rewritten already") for name in FUNCTIONS
    ]


def test_two_outputs_share_a_translation_unit(kernels, tilewright):
    tile(SIMPLE)
    Path("both.c").write_text(f'#include "new.c"\n#include "{kernels}/new.c"\n#include <omp.h>\n')
    compile_quietly(COMPILERS[0], *WARNINGS, "-fopenmp", "-fsyntax-only", "both.c")


def test_the_files_bytes_and_manner_are_kept(tilewright):
    head = b"\xef\xbb\xbf/* Gr\xf6\xdfe */\r\n\r\n"
    opening = b"void add(int n, double *c, const double *a) {\r\n\t"
    nest = (
        b"for (int j = 0; j < n; j++) /* \xe9 */\r\n\t\tfor (int i = 0; i < n; i++)\r\n"
        b"\t\t\tc[i * n + j] +\\\r\n= a[i * n + j];"
    )
    tail = b" // end\r\n}"
    _, output = tile(head + opening + nest + tail)
    assert output.startswith(head + b"/* Helpers")
    assert opening + b"{\r\n\t\t/* tilewright: " in output
    assert output.endswith(
        b"\t\t\t" + nest.replace(b"\n\t", b"\n\t\t\t") + b"\r\n\t\t}\r\n\t}" + tail
    )
    assert not re.search(rb"[^\r]\n|\n\t* {2}", output)
    compile_quietly(COMPILERS[0], "-fsyntax-only", "new.c")


def test_lines_may_end_in_a_carriage_return_alone(tilewright):
    source = "#include <stddef.h>\n" + SIMPLE.replace("{\n", "{ // {\n#pragma omp simd\n", 1)
    _, expected = tile(source)
    [nest], output = tile(source.replace("\n", "\r"))
    assert nest["changed"]
    assert output == expected.replace(b"\n", b"\r")


def test_spans_are_in_their_simplest_terms(tilewright):
    _, output = tile(
        """void f(int l, int m, int n, double *c, const double *a) {
            for (int k = 0; k < n; k++)
                for (int j = 0; j < m; j++)
                    for (int i = 0; i < l; i++)
                        c[(i * m + j) * n + k] += a[j * (n + 2) + k + 1];
        }"""
    )
    assert re.search(rb"TILED_WRITES\(c, 0, 8( \* [lmn]_){3}\)", output)
    assert re.search(rb"TILED_READS\(a, 8, [^-]* \* m_ - 8\)", output)


def test_only_types_that_may_matter_are_checked(tilewright):
    types = "typedef double real;\ntypedef int flag;\nflag other(flag f) { return f; }\n"
    _, output = tile(types + SIMPLE.replace("double", "real"))
    assert re.findall(rb"types_compatible_p\((\w+)", output) == [b"real"]


@pytest.mark.parametrize("flags", [[], ["-fno-math-errno"], ["-ffast-math"]], ids=str)
def test_square_roots_take_vectors_where_errno_is_not_set(tilewright, flags):
    source = "double sqrt(double);\n" + SIMPLE.replace("a[i * n + j]", "sqrt(a[i * n + j])")
    Path("compile_commands.json").write_text(
        json.dumps([{"directory": ".", "file": "old.c", "arguments": ["cc", *flags, "old.c"]}])
    )
    [nest], _ = tile(source)
    assert ("for vectors" in nest["reason"]) == bool(flags)


def test_a_nest_stays_one_statement(tilewright):
    nest = "for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) c[i * n + j] += i;"
    source = f"""
        int proceed(void);
        void f(int n, double *c) {{
            if (proceed()) {nest} else c[0] = 1;
            while (proceed())
                {nest}
        again: {nest}
            switch (n) {{ case 1: break; default: {nest} }}
            if (proceed()) goto again;
        }}\n"""
    nests, _ = tile(source)
    assert sum(nest["changed"] for nest in nests) == 4
    for compiler in COMPILERS:
        compile_quietly(compiler, *WARNINGS, "-fsyntax-only", "new.c")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (SIMPLE + "int tiled_apart;\n", "needs the name tiled_apart"),
        ("inline " + SIMPLE, "inline but not static"),
        (
            """void f(int n, double **c, const char *inside) {
                for (int j = 0; j < n; j++)
                    for (int i = 0; i < n; i++)
                        if (inside[i * n + j])
                            c[i - 1][j] += 1;
            }""",
            "the data decide which rows of c",
        ),
        (
            """void f(int n, char *table) {
                for (int j = 0; j < n; j++)
                    for (int i = 0; i < n; i++)
                        ((double **)table)[i][j] += 1;
            }""",
            "through a cast",
        ),
    ],
    ids=["name", "inline", "rows", "cast"],
)
def test_a_nest_that_cannot_be_framed_stays(tilewright, source, reason):
    [nest], output = tile(source)
    assert output == source.encode()
    assert reason in nest["reason"]
