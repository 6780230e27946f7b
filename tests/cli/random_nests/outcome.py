"""What became of one case."""

from collections import Counter
from dataclasses import dataclass, field

from .case import Case


class CaseError(Exception):
    def __init__(self, kind, details):
        super().__init__(kind)
        self.kind, self.details = kind, details


@dataclass
class Outcome:
    case: Case
    nests: list = field(default_factory=list)  # as `tilewright tile --json` lists them
    seconds: float = 0  # of the rewriting
    verdicts: Counter = field(default_factory=Counter)  # the driver's, one for each run
    error: CaseError | None = None

    @property
    def is_changed(self):
        return any(nest["changed"] for nest in self.nests)
