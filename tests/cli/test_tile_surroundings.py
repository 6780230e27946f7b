"""What lies around a nest and could change the new code: types, pragmas, macros and flags."""

import subprocess
from pathlib import Path

import pytest
from test_tile_checks import COMPILERS, compile_quietly, tile

pytestmark = pytest.mark.usefixtures("tilewright")

COLUMNS = """
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            y[i * n + j] += x[i * n + j] * FACTOR;
"""


def function(name, body=COLUMNS, factor="2"):
    body = body.replace("FACTOR", factor)
    return f"void {name}(int n, double *y, const double *x) {{\n{body}}}\n"


def test_questions_about_a_counters_type_keep_their_answers():
    factors = [
        "_Generic(i, int: 1, default: 2)",
        "sizeof(__typeof__(i))",
        "__alignof__(i)",
        "__builtin_types_compatible_p(__typeof__(i), int)",
        "__builtin_choose_expr(sizeof i == 4, 1, 2)",
        "((__typeof__(i))(x[i * n + j] - 5) + 1u)",
        "((__typeof__(i)){-5} + 1u)",
        "WIDTH",
        "sizeof(char[i + 1])",
    ]
    source = "#define WIDTH (sizeof(i))\n#include <stdio.h>\n"
    source += "".join(function(f"f{k}", factor=factor) for k, factor in enumerate(factors))
    calls = "".join(
        f'y[4] = 0, f{k}(3, y, x), printf("%a\\n", y[4]);\n' for k in range(len(factors))
    )
    source += f"int main(void) {{\ndouble y[9] = {{0}}, x[9] = {{[4] = 1}};\n{calls}}}\n"
    nests, _ = tile(source, "old.c", "new.c", "--param", "n=2000")
    assert [nest["changed"] for nest in nests] == [True] * 8 + [False] * 2
    outputs = []
    for name in ("old.c", "new.c"):
        compile_quietly(COMPILERS[0], "-DTILED_WORTHWHILE(test)=1", name)
        outputs.append(subprocess.check_output("./a.out", timeout=60))
    assert outputs[0] == outputs[1]


def test_a_nest_in_a_parallel_region_starts_no_threads():
    shared = f"#pragma omp for\nfor (int t = 0; t < 2; t++) {{ y += t * n * n; {COLUMNS} }}"
    source = function("orphan", shared) + function("single", f"#pragma omp single\n{{{COLUMNS}}}")
    source += function("region", f"#pragma omp parallel\n{{\n{shared}\n}}") + function("alone")
    nests, output = tile(source, "old.c", "new.c", "--threads", 4, "--json", "--", "-fopenmp")
    changed = {nest["function"]: nest for nest in nests if nest["changed"]}
    threaded = {name: nest["parallel"] for name, nest in changed.items()}
    assert threaded == {"orphan": False, "single": False, "region": False, "alone": True}
    assert "with OpenMP, threads share out" in changed["alone"]["reason"]
    assert b"TILED_THREAD" not in output[output.index(b"void orphan") : output.index(b"void alone")]


@pytest.mark.parametrize(
    "pragma",
    [
        "#pragma acc parallel loop \\\n collapse(2)",
        "#ifdef _OPENACC\n#pragma acc loop tile(8, 8)\n#endif",
        '_Pragma("acc loop collapse(2)")',
        "ACC(acc loop collapse(2))",
        "#pragma omp for collapse(2)",
    ],
)
def test_loops_that_a_pragma_counts_stay(pragma):
    body = f"{pragma}\nfor (int t = 0; t < n; t++){COLUMNS}"
    source = "#define ACC(text) _Pragma(#text)\n" + function("f", body + COLUMNS)
    nests, _ = tile(source)
    assert [nest["changed"] for nest in nests] == [False, False, False, True]


def test_macros_leave_the_helpers_and_directives_alone():
    names = "a b count count_ start end begin bytes test room rows s k unused noinline dynamic"
    flags = [f"-D{name}=1" for name in names.split()] + ["-fopenmp"]
    rows = function("g").replace("double *", "double **").replace("[i * n + j]", "[i][j]")
    nests, _ = tile(function("f") + rows, "old.c", "new.c", "--json", "--", *flags)
    assert [(nest["changed"], nest["parallel"]) for nest in nests] == [(True, False)] * 2
    compile_quietly(COMPILERS[0], "-fsyntax-only", *flags, "new.c")


@pytest.mark.parametrize(
    ("flags", "words"),
    [("-std=gnu89", "C99"), ("-std=c11 -ansi", "C99"), ("-Dvectorize=1", "macro vectorize")],
)
def test_flags_that_the_new_code_cannot_take(flags, words):
    source = function("f", "int i, j;" + COLUMNS.replace("int ", ""))
    (nest,), output = tile(source, "old.c", "new.c", "--json", "--", *flags.split())
    assert words in nest["reason"]
    assert output.decode() == source


def test_an_included_header_is_no_output(tilewright):
    Path("outer.h").write_text('#include "inner.h"\n')
    Path("inner.h").write_text("int size;\n")
    Path("old.c").write_text('#include "outer.h"\n' + function("f"))
    assert "includes inner.h" in tilewright("tile", "old.c", "-o", "inner.h", status=2).stderr
    assert Path("inner.h").read_text() == "int size;\n"


def test_reports_use_the_names_of_the_source():
    copy = "for (int t = 0; t < 99; t++) {\nSWEEP __builtin_memcpy(x, y, n * n * sizeof *x);\n}"
    sweep = COLUMNS.replace("+=", "=")
    guarded = """
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            if (y[i * n + j] > 0)
                for (int k = 0; k < n; k++)
                    y[i * n + j] += x[k * n + j];
            for (int k = 0; k < n; k++)
                for (int m = 0; m < n; m++)
                    y[i * n + j] += x[k * n + m] * x[m * n + j];
        }
    """
    clear = "for (int j = 0; j < n; j++) __builtin_memset(y + j * n, 0, n * sizeof *y);"
    source = function("f", copy.replace("SWEEP", sweep)).replace("const ", "")
    source += function("g", guarded) + function("h", clear)
    nests, _ = tile(source, "old.c", "new.c", "--threads", 4, "--json", "--", "-fopenmp")
    assert "a condition" in nests[1]["reason"]
    for nest in nests:
        assert nest["changed"]
        assert not {"holds", "element", "row"} & set(nest["reason"].replace(";", " ").split())
