import numpy as np
import pytest
import scipy.sparse
import tilewright


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def whole(rng):
    """Makes arrays of small whole numbers, whose products are exact in any order of summing."""
    return lambda *shape: rng.integers(-9, 10, shape).astype(float)


@pytest.fixture
def dense(rng, whole):
    return whole(37, 23) * (rng.random((37, 23)) < 0.3)


@pytest.fixture
def laplacian():
    """Makes the five-point matrix of a square grid."""

    def make(side):
        line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
        return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line, format="csr"))

    return make


@pytest.fixture(autouse=True)
def _default_threads():
    yield
    tilewright.set_threads(0)
