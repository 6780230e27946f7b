"""The worker's end of the harness, for peers in Python. serve.h describes the protocol."""

import sys
import time
from collections.abc import Callable

JOB = dict(argument.split("=", 1) for argument in sys.argv[1:])


def serve(version: str, run: Callable[[], object], store: Callable[[], int]) -> None:
    """`store` puts the latest result in the output arrays, and returns its steps or 0."""
    print(version, flush=True)
    for line in sys.stdin:
        if runs := int(line):
            start = time.perf_counter()
            for _ in range(runs):
                run()
            print(time.perf_counter() - start, flush=True)
        else:
            print(store(), flush=True)
