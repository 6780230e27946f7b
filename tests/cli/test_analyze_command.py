"""tilewright analyze: its options and its three reports. tests/loops checks the predictions."""

import json
import re
import shlex
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import ROOT

CACHES = ["--cache", "32K,8,64", "--cache", "1M,16,64"]

SOURCE = b"""\
struct grid { int nx; double *u; };
void clear(struct grid *g) {
    for (int i = 0; i < g->nx; i++)
        g->u[i] = 0; /* </code><script>alert(1)</script> \xff */
}
void scale(int n, double a[n][n]) {
\tfor (int j = 0; j < n; j++)
\t\tfor (int i = 0; i < n; i++)
\t\t\ta[i][j] *= FACTOR;
}
void gather(int m, const int *col, const double *x, double *y) {
    for (int k = 0; k < m; k++)
        y[k] = x[col[k]];
}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.links, self.text = [], set(), set(), ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.ids |= {"#" + value for name, value in attrs if name == "id"}
        self.links |= {value for name, value in attrs if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def analyze(tilewright):
    """Runs the command on a line of arguments, beside a.c and the example loops.c."""
    Path("a.c").write_bytes(SOURCE)
    shutil.copy(ROOT / "examples/loops.c", ".")

    def run(line, flags=""):
        return tilewright("analyze", *shlex.split(line), *CACHES, "--", *flags.split()).stdout

    return run


def test_json_has_the_nests_in_source_order(analyze):
    line = "a.c --param 'g->nx=1e6' --param n=2000 --json"
    result = json.loads(analyze(line, "-DFACTOR=2"))
    clear, scale = result["nests"]
    assert [(nest["function"], nest["line"]) for nest in (clear, scale)] == [
        ("clear", 3),
        ("scale", 7),
    ]
    assert clear["misses"] == pytest.approx([125_000, 125_000], rel=0.01)
    assert clear["sizes"] == [{"name": "g->nx", "value": 10**6, "origin": "given"}]
    assert [(loop["iterator"], loop["footprint_bytes"]) for loop in scale["loops"]] == [
        ("j", 2000 * 2000 * 8),
        ("i", 2000 * 64),
    ]
    parts = zip(scale["compulsory"], scale["capacity"], scale["conflict"], strict=True)
    assert [sum(part) for part in parts] == scale["misses"]
    assert all(isinstance(count, int) for count in scale["misses"])
    assert [loop["iterator"] for loop in scale["advice"][0]["loops"]] == ["i", "j"]
    [skipped] = result["skipped"]
    assert skipped["line"] == 12
    assert "col" in skipped["reason"]
    assert [cache["bytes"] for cache in result["caches"]] == [32 << 10, 1 << 20]


def test_text_and_page_put_the_worst_nest_first(analyze):
    text = analyze("a.c --param n=2000 --report a.html", "-DFACTOR=2")
    assert re.findall(r"^a\.c:(\d+):\d+: (\w+)", text, re.MULTILINE) == [
        ("7", "in"),
        ("3", "in"),
        ("12", "skipped"),
    ]
    assert re.search(r"^a\.c:[78]: advice: [\d.]+x as fast", text, re.MULTILINE)
    assert "--param 'g->nx=" in text
    assert text.count("page boundary") == 1
    page = Page("a.html")
    assert "script" not in page.tags
    assert r"/* </code><script>alert(1)</script> \xff */" in page.text
    assert " " * 12 + "a[i][j] *= FACTOR;" in page.text
    assert page.text.index("in scale:") < page.text.index("in clear:")
    assert page.tags.count("svg") == 3
    assert page.links
    assert page.links <= page.ids


def test_large_file_gives_a_short_report(analyze):
    terms = " + ".join(f"a[i + {9 * k}]" for k in range(100))
    loops = [f"for (int i = 0; i < 500; i++) b[i] = {terms};"]
    loops += [f"for (int i = 0; i < {k + 1}; i++) b[i] = 0;" for k in range(49)]
    Path("many.c").write_text("void f(double *a, double *b) {\n" + "\n".join(loops) + "\n}\n")
    lines = analyze("many.c --no-advice").splitlines()
    assert lines[0].startswith("many.c:2:1: ")
    assert any(line.startswith("  97 others") for line in lines)
    assert any("35 more nests" in line for line in lines)
    assert len(lines) < 100
    assert max(map(len, lines)) <= 100


def test_functions_and_values_are_compared(analyze):
    line = "loops.c --compare --param n=200 --param B=4,40 --no-advice"
    result = json.loads(analyze(f"{line} --json --report a.html"))
    versions = result["versions"]
    names = [version["name"] for version in versions]
    assert names == ["by_dots", "by_rows", "by_tiles B=4", "by_tiles B=40"]
    assert [nest["version"] for nest in result["nests"]] == [0, 1, 2, 3]
    [best] = [version for version in versions if version["best"]]
    assert best["seconds"] == min(version["seconds"] for version in versions)
    assert best["name"] != "by_dots"
    assert versions[3]["misses"][0] < versions[0]["misses"][0]
    page = Page("a.html")
    assert f"The best version is {best['name']}," in page.text
    assert page.links <= page.ids


def test_values_of_a_macro_name_the_versions(analyze):
    loop = "void %s(double *a) { for (int i = 0; i < %s; i++) a[i] = 0; }\n"
    Path("a.c").write_text("#define N 8\n" + loop % ("f", "N") + loop % ("g", "8"))
    versions = json.loads(analyze("a.c --compare --param N=80,160 --json"))["versions"]
    misses = {version["name"]: version["misses"][0] for version in versions}
    assert misses == {"f N=80": 10, "f N=160": 20, "g": 1}


def test_files_are_compared_though_only_one_has_a_size(analyze, tilewright):
    loop = "void f(int n, int s, double *a, int *p) { for (int i = 0; i < n; i++) %s = 0; }\n"
    Path("plain.c").write_text(loop.replace("int s, ", "") % "a[i]")
    Path("strided.c").write_text(loop % "a[i * s]")
    Path("partial.c").write_text(loop.replace("int s, ", "") % "a[p[i]]")
    text = analyze("plain.c strided.c partial.c --param n=1000 --param s=8")
    assert re.search(r"^plain\.c +125 +125 .* best$", text, re.MULTILINE)
    assert re.search(r"^strided\.c +1,000 +1,000 .*x as long$", text, re.MULTILINE)
    assert re.search(r"^partial\.c .* incomplete$", text, re.MULTILINE)
    assert "typo" in tilewright.error("analyze", "plain.c", "strided.c", "--param", "typo=1")


def test_file_without_loops_is_no_error(analyze):
    Path("none.c").write_text("int x;\n")
    assert "no loops" in analyze("none.c --report a.html")
    assert "no loops" in Page("a.html").text


def test_values_are_read_as_people_write_them(tilewright):
    Path("a.c").write_text("void f(int n, char *a) { for (int i = 0; i < n; i++) a[i] = 0; }\n")
    caches = ["--cache=32KiB,8,64", "--cache=262144,4", "--cache=1.25M,10,64B", "--cache=8mb"]
    result = tilewright.json("analyze", "a.c", "--param", "n = 2.5e3, 0x10, -1", *caches)
    assert [(cache["bytes"], cache["ways"]) for cache in result["caches"]] == [
        (32 << 10, 8),
        (256 << 10, 4),
        (1280 << 10, 10),
        (8 << 20, 8),
    ]
    assert [nest["accesses"] for nest in result["nests"]] == [2500, 16, 0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--param n", "takes NAME=VALUE"),
        ("--param g-", "in quotes"),
        ("--param n=1.5", "'1.5' is not a whole number"),
        ("--param n=1,000", "'000' starts with a zero"),
        ("--param n=4k", "in 1000s or in 1024s"),
        ("--param n=1e19", "too large"),
        ("--param n=1,m=2", "its own --param"),
        ("--param n=1 --param n=2", "given twice"),
        ("--cache 32Q,8,64", "SIZE must be"),
        ("--cache 32K,,64", "WAYS must be"),
        ("--cache 32K,8,64,1M", "each level its own"),
        ("--cache 1K " * 5, "at most 4 times"),
        ("-DN=3", "flags follow '--'"),
        ("--report a.c", "name of C source"),
        ("--report link.html", "is an input too"),
    ],
)
def test_usage_errors_say_what_to_do(tilewright, line, words):
    Path("a.c").write_bytes(SOURCE)
    Path("link.html").symlink_to("a.c")
    assert words in tilewright.error("analyze", "a.c", *shlex.split(line))
    assert Path("a.c").read_bytes() == SOURCE


def test_syntax_error_shows_the_compilers_message(tilewright):
    Path("a.c").write_bytes(SOURCE)
    assert re.search(r"a\.c:9:.*FACTOR", tilewright.error("analyze", "a.c"))


def test_help_fits_a_terminal(tilewright):
    page = tilewright("analyze", "--help").stdout
    assert "[-- FLAGS]" in page
    assert max(map(len, page.splitlines())) <= 80


def test_a_refusal_is_told_once_for_all_its_loops(analyze):
    loops = "for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) a[at[j]] = i;"
    Path("b.c").write_text(f"void f(int *a, int *at) {{\n{loops}\nwhile (*a) a++;\n}}\n")
    text = analyze("b.c --report b.html")
    assert re.findall(r"^b\.c:(\d+):\d+: skipped", text, re.MULTILINE) == ["2", "3"]
    assert Page("b.html").text.count("the subscript of") == 2  # the list and the source


def test_a_function_that_ignores_a_macro_is_compared_once(analyze):
    Path("b.c").write_text(
        "void fixed(int *a) { for (int i = 0; i < 999; i++) a[i] = 0; }\n"
        "void sized(int *a) { for (int i = 0; i < N; i++) a[i] = 0; }\n"
    )
    text = analyze("b.c --compare --param N=100,2000")
    assert "sized N=2000" in text
    assert "fixed N=" not in text
    assert analyze("b.c --param N=100").count("one run of each nest") == 1
