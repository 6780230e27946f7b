"""tilewright tile on random loop nests. tile_campaign.py runs many more of them."""

import os
import re
import subprocess
from itertools import count

from conftest import ROOT, Command
from random_nests import campaign, rewriting, summary
from random_nests.case import BATCH, draw_case

ROUNDS = float(os.environ.get("TILEWRIGHT_TEST_ROUNDS", "1"))
# Half of each of the first batches, so that more of the builds get a turn.
SEEDS = [seed for seed in range(round(12 * BATCH * max(ROUNDS, 0.5))) if seed % BATCH < BATCH // 2]
FAILURES = ROOT / "build/tile-failures"


def test_random_nests_keep_every_bit():
    rewriter = rewriting.through_command(Command.path)
    outcomes = [
        outcome
        for seeds in campaign.batches(SEEDS)
        for outcome in campaign.check_batch(seeds, rewriter, FAILURES)
    ]
    print(summary.summarise(outcomes))
    failures = [summary.describe_failure(outcome) for outcome in outcomes if outcome.error]
    assert not failures, "\n".join([*failures, f"They are kept in {FAILURES}."])
    changed, runs = sum(each.is_changed for each in outcomes), summary.count_runs(outcomes)
    assert changed >= len(SEEDS) // 3
    assert runs["new"] >= 6 * changed
    assert runs["fallback"] > 0  # or else they are not being told apart
    assert runs["overflowed"] <= runs.total() // 10


def interchange(text):
    """Swaps the first two loops that are nested without braces, whether or not that is legal."""
    header = r"(for \(.*\)) /\* loop \d+ \*/\n"
    return re.sub(rf"{header}( +){header}", r"\3 /* loop 0 */\n\2\1\n", text, count=1)


def is_plain_stencil(case):
    """In place, and with the time loop as the first that `interchange` would move."""
    text = case.files["original.c"]
    return "family=stencil_in_place" in case.labels and "/* loop 1 */" not in interchange(text)


def test_an_illegal_interchange_is_caught_and_kept(tmp_path):
    seed = next(seed for seed in count() if is_plain_stencil(draw_case(seed)))
    (outcome,) = campaign.check_batch([seed], rewriting.through_edit(interchange), tmp_path)
    assert outcome.error.kind == "results differ (plain)"
    script = tmp_path / f"seed-{seed}/run.sh"
    again = subprocess.run(["sh", script], capture_output=True, text=True, timeout=300)
    assert again.returncode == 1
    assert outcome.error.details.strip() in again.stdout
