"""Turns a case's original.c into tiled.c, and that into counted.c, which is harder to get right
by luck, and counts its fallbacks."""

import json
import re
import subprocess

from .outcome import CaseError

TIME_LIMIT = 120
LOOP_NUMBER = re.compile(r"/\* loop \d+ \*/")
# As a loop, it can stand before any statement.
COUNT = "for (int only_once = ++fallbacks; only_once; only_once = 0)"
THREADING_TEST = re.compile(r"(TILED_OMP\([^;]*?)\s+if\s+\([^;]*?>\s+\d+\)")
UNORDERED_LOOP = re.compile(
    r"(\n\s*(?:TILED_INDEPENDENT|TILED_OMP\([^;]*?\))\s+for\s+\(long\s+long)\s+(\w+)\s+=([^;]+);"
    r"\s+\2\s+([<>])=([^;]+);\s+\2(?:\+\+|--|\s+[-+]=\s+(\d+))\)"
)


def tile_arguments(case):
    return ["tile", "original.c", "-o", "tiled.c", "--json", *case.options]


def through_command(command):
    """A rewriter writes tiled.c in the case's folder, and returns the nests of its report."""

    def rewrite(case, folder):
        line = [command, *tile_arguments(case)]
        try:
            done = subprocess.run(
                line, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT
            )
        except subprocess.TimeoutExpired:
            raise CaseError("the rewriter hangs", f"no answer in {TIME_LIMIT} s") from None
        if done.returncode != 0 or done.stderr:
            kind = "the rewriter crashes" if done.returncode < 0 else "the rewriter complains"
            raise CaseError(kind, f"{done.stderr}status {done.returncode}")
        return json.loads(done.stdout)["nests"]

    return rewrite


def through_edit(edit):
    """A stand-in for the rewriter, to test the generator and the harness themselves."""

    def rewrite(case, folder):
        (folder / "tiled.c").write_text(edit(case.files["original.c"]))
        return [{"line": 1, "changed": True, "reason": "edited"}]

    return rewrite


def with_fallbacks_counted(original, tiled, nests):
    """The header of a changed nest, with its number, survives only in that nest's fallback."""
    original_lines, lines = original.splitlines(), tiled.splitlines()
    for nest in (nest for nest in nests if nest["changed"]):
        number = LOOP_NUMBER.search("\n".join(original_lines[nest["line"] - 1 :])).group()
        for place in reversed(range(len(lines))):
            if number in lines[place] and re.match(r"\s*(for|while|do) ", lines[place]):
                start = place - lines[place - 1].lstrip().startswith("#pragma")
                indent = re.match(r"\s*", lines[place]).group()
                if start == place:
                    lines[place] = f"{indent}{COUNT} {lines[place].lstrip()}"
                else:
                    lines.insert(start, indent + COUNT)
    return "\n".join(lines) + "\n"


def with_threads_at_any_size(text):
    return THREADING_TEST.sub(r"\1", text)


def with_unordered_loops_reversed(text):
    """Where the output claims that order does not matter. A race would show only by luck."""

    def reverse(match):
        head, counter, first, way, last, step = match.groups()
        step = int(step or 1) * (1 if way == "<" else -1)
        trips = f"((({last}) - ({first}) + {step}) / {step})"
        start = f"{counter} = ({first}) + ({trips} - 1) * {step}"
        test = f"{counter} {'>' if way == '<' else '<'}= ({first})"
        return f"{head} {start}; {test}; {counter} -= {step})"

    return UNORDERED_LOOP.sub(reverse, text)


def instrumented(case, tiled, nests):
    text = with_fallbacks_counted(case.files["original.c"], tiled, nests)
    text = with_threads_at_any_size(text)
    return with_unordered_loops_reversed(text) if case.seed % 2 else text
