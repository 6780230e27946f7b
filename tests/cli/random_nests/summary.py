"""The figures of a campaign, as text."""

import re
from collections import Counter, defaultdict

VERDICTS = {
    "new": "ran only new loops",
    "fallback": "fell back",
    "idle": "changed no memory",
    "overflowed": "overflowed, and were not compared",
}


def count_runs(outcomes):
    return sum((outcome.verdicts for outcome in outcomes), Counter())


def repeat_line(seed):
    return f"python3 tests/cli/tile_campaign.py --seeds {seed}"


def describe_failure(outcome):
    lines = [line for line in outcome.error.details.splitlines() if line.strip()]
    telling = [line for line in lines if re.search("error:|ERROR", line)] or lines or [""]
    return f"{outcome.error.kind}: {telling[0][:160]}\n    {repeat_line(outcome.case.seed)}"


def some_seeds(seeds, most):
    seeds = list(dict.fromkeys(seeds))
    return " ".join(map(str, seeds[:most])) + " ..." * (len(seeds) > most)


def ranked(seeds_by_text, most_seeds):
    rows = sorted(seeds_by_text.items(), key=lambda row: -len(row[1]))
    return [
        f"{len(seeds):7}  {text} (seeds {some_seeds(seeds, most_seeds)})" for text, seeds in rows
    ]


def totals(outcomes):
    nests = [nest["changed"] for outcome in outcomes for nest in outcome.nests]
    changed, runs = sum(outcome.is_changed for outcome in outcomes), count_runs(outcomes)
    return [
        f"Changed {sum(nests)} of {len(nests)} nests, in {changed} of {len(outcomes)} functions.",
        *(f"{runs[verdict]:7}  runs {meaning}" for verdict, meaning in VERDICTS.items()),
    ]


def by_label(outcomes):
    groups = defaultdict(list)
    for outcome in outcomes:
        for label in outcome.case.labels:
            groups[label].append(outcome)
    rows = [f"{'':30}functions  changed  ran new loops  failed"]
    for label, group in sorted(groups.items()):
        changed = sum(outcome.is_changed for outcome in group)
        ran = sum(outcome.verdicts["new"] > 0 for outcome in group)
        failed = sum(outcome.error is not None for outcome in group)
        rows.append(f"{label:30}{len(group):9}{changed:9}{ran:15}{failed:8}")
    return rows


def gist(reason):
    """Without the names, elements and numbers that differ from nest to nest."""
    reason = re.sub(r"[\w>-]+(\[[^]]*\])+|(g->)?\b(\w*\d[\d.]*|[b-z]|[A-Z])\b", "_", reason)
    return re.sub(r"_((,| and) _)+", "_", reason)


def refusals(outcomes):
    seeds = defaultdict(list)
    for outcome in outcomes:
        for nest in outcome.nests:
            if not nest["changed"]:
                seeds[gist(nest["reason"])].append(outcome.case.seed)
    return ["Nests left as they were:", *ranked(seeds, 3)[:30]]


def slowest(outcomes):
    chosen = sorted(outcomes, key=lambda outcome: -outcome.seconds)[:8]
    rows = [
        f"{each.seconds:7.2f} s  seed {each.case.seed}, {each.case.labels[0]}" for each in chosen
    ]
    return ["The slowest rewrites:", *rows]


def failures(outcomes):
    seeds = defaultdict(list)
    for outcome in outcomes:
        if outcome.error:
            seeds[outcome.error.kind].append(outcome.case.seed)
    return ["Failures:", *ranked(seeds, 12)] if seeds else ["No failures."]


def summarise(outcomes):
    parts = by_label, refusals, slowest, totals, failures
    return "\n\n".join("\n".join(part(outcomes)) for part in parts)
