"""Checks `tilewright tile` on many random loop nests, and summarises the results.

    python3 tests/cli/tile_campaign.py --seeds 0:4000 --jobs 8

A failing case is kept in a folder of its own, with its sources, its runs, the rewriter's options
in failure.txt, and a run.sh that compiles and compares the two versions again."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from random_nests import campaign, rewriting, summary
from random_nests.case import draw_case

BUILD = Path(__file__).parents[2] / "build"


def seed_range(text):
    first, _, end = text.partition(":")
    seeds = range(int(first), int(end or int(first) + 1))
    if not seeds or seeds.start < 0:
        raise ValueError(text)
    return seeds


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--seeds", type=seed_range, required=True, metavar="A[:B]", help="A, or from A to before B")
    add("--jobs", type=int, default=1, metavar="N")
    command = os.environ.get("TILEWRIGHT_COMMAND", BUILD / "bin/tilewright")
    add("--command", type=Path, default=command, help="default: TILEWRIGHT_COMMAND, or the build's")
    add("--failures", type=Path, default=BUILD / "tile-failures", metavar="FOLDER")
    add("--export", type=Path, metavar="FOLDER", help="only rewrite; FOLDER/run.sh does the rest")
    add("--identity", action="store_true", help="compare each original with itself")
    add("--show", action="store_true", help="only print the originals")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not (arguments.identity or arguments.show or arguments.command.is_file()):
        parser.error(f"{arguments.command} is not built")
    return arguments


def run_campaign(arguments):
    rewriter = rewriting.through_command(arguments.command.resolve())
    if arguments.identity:
        rewriter = rewriting.through_edit(lambda text: text)
    work = campaign.check_batch
    if arguments.export:
        work = partial(campaign.export_batch, destination=arguments.export)
    work = partial(work, rewriter=rewriter, failures=arguments.failures)
    outcomes = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for batch in pool.map(work, campaign.batches(arguments.seeds)):
            outcomes += batch
            for outcome in batch:
                if outcome.error:
                    print(summary.describe_failure(outcome), flush=True)
    return outcomes


def main():
    arguments = parse_arguments()
    if arguments.show:
        print("\n".join(draw_case(seed).files["original.c"] for seed in arguments.seeds))
        return 0
    outcomes = run_campaign(arguments)
    print(summary.summarise(outcomes))
    has_failed = any(outcome.error for outcome in outcomes)
    if has_failed:
        print(f"They are kept in {arguments.failures}.")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
