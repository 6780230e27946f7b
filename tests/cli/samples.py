"""Matrices for the command's tests: seeded ones, and those of TILEWRIGHT_TEST_DATA."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

DATA = os.environ.get("TILEWRIGHT_TEST_DATA") and Path(os.environ["TILEWRIGHT_TEST_DATA"]).resolve()
needs_data = pytest.mark.skipif(not DATA, reason="TILEWRIGHT_TEST_DATA is not set")

COORDINATE = "%%MatrixMarket matrix coordinate real general\n"
ARRAY = "%%MatrixMarket matrix array real general\n"


def collection():
    """The rows of the index of real-world matrices."""
    if not DATA:
        return []
    with (DATA / "matrices/index.tsv").open() as index:
        return list(csv.DictReader(index, delimiter="\t"))


def collection_file(name):
    return DATA / f"matrices/{name}.mtx.gz"


def random_dense(rows, cols, seed=0):
    return np.random.default_rng(seed).standard_normal((rows, cols))


def random_sparse(rows, cols, density=0.05, seed=0):
    kept = np.random.default_rng(seed + 1).random((rows, cols)) < density
    return scipy.sparse.coo_matrix(random_dense(rows, cols, seed) * kept)


def laplacian(side):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, format="coo")


def convection(side):
    size = side * side
    return (laplacian(side) + scipy.sparse.diags([-0.4, 0.4], [-1, 1], shape=(size, size))).tocoo()
