"""Takes seeds through rewriting, compiling and running, and goes on after failures."""

import shlex
import shutil
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from . import programs
from .case import BATCH, draw_case
from .outcome import CaseError, Outcome
from .rewriting import instrumented, tile_arguments

RUN_ALL = """\
#!/bin/sh
# Compiles and runs every case with gcc, on all processors, and names those that fail.
cd "$(dirname "$0")" || exit
printf '%s\\n' */run.sh | xargs -n 1 -P "$(nproc)" sh
status=$?
cat ./*/*/log.txt | cut -d ' ' -f 3 | sort | uniq -c
exit $status
"""


def batches(seeds):
    return [list(batch) for _, batch in groupby(seeds, lambda seed: seed // BATCH)]


@contextmanager
def noting_errors(*outcomes):
    try:
        yield
    except CaseError as error:
        for outcome in outcomes:
            outcome.error = error


def rewrite_case(case, rewriter, folder):
    outcome, home = Outcome(case), folder / str(case.seed)
    home.mkdir(parents=True, exist_ok=True)
    for name, text in case.files.items():
        (home / name).write_text(text)
    started = time.monotonic()
    with noting_errors(outcome):
        outcome.nests = rewriter(case, home)
        outcome.seconds = time.monotonic() - started
        original, tiled = case.files["original.c"], (home / "tiled.c").read_text()
        if not outcome.is_changed and tiled != original:
            raise CaseError("the text changed though no nest did", "")
        (home / "counted.c").write_text(instrumented(case, tiled, outcome.nests))
    return outcome


def pending(outcomes):
    return [outcome for outcome in outcomes if outcome.is_changed and not outcome.error]


def compare(outcomes, folder):
    shutil.copy(programs.DRIVER, folder)
    for outcome in pending(outcomes):
        with noting_errors(outcome):
            programs.compile_case(outcome.case, folder)
    if compiled := pending(outcomes):
        with noting_errors(*compiled):
            programs.link([outcome.case for outcome in compiled], folder)
    for outcome in pending(outcomes):
        with noting_errors(outcome):
            outcome.verdicts = programs.run_case(outcome.case, folder)


def write_script(cases, folder):
    shutil.copy(programs.DRIVER, folder)
    (folder / "run.sh").write_text(programs.script(cases))


def keep_failure(outcome, folder, failures):
    case, error = outcome.case, outcome.error
    home = failures / f"seed-{case.seed}"
    shutil.rmtree(home, ignore_errors=True)
    without_objects = shutil.ignore_patterns("*.o")
    shutil.copytree(folder / str(case.seed), home / str(case.seed), ignore=without_objects)
    write_script([case], home)
    command = shlex.join(["tilewright", *tile_arguments(case)])
    (home / "failure.txt").write_text(f"{error.kind}\n{command}\n{error.details}\n")


def check_batch(seeds, rewriter, failures):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        outcomes = [rewrite_case(draw_case(seed), rewriter, folder) for seed in seeds]
        compare(outcomes, folder)
        for outcome in outcomes:
            if outcome.error:
                keep_failure(outcome, folder, failures)
    return outcomes


def export_batch(seeds, rewriter, failures, destination):
    """Only rewrites, and leaves the rest to a script."""
    folder = destination / f"from-{seeds[0]}"
    cases = [replace(c, build=replace(c.build, compiler="gcc")) for c in map(draw_case, seeds)]
    outcomes = [rewrite_case(case, rewriter, folder) for case in cases]
    for outcome in outcomes:
        if outcome.error:
            keep_failure(outcome, folder, failures)
        if not pending([outcome]):
            shutil.rmtree(folder / str(outcome.case.seed))
    if changed := pending(outcomes):
        write_script([outcome.case for outcome in changed], folder)
    (destination / "run.sh").write_text(RUN_ALL)
    return outcomes
