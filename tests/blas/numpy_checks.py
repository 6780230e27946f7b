"""NumPy's answers and exceptions. einsum is the reference, since it calls no BLAS."""

# Debian's Python may have no pytest.
# ruff: noqa: PT027

import ctypes
import unittest

import numpy as np
from numpy.linalg import lapack_lite

random = np.random.default_rng(1)


def product(a, b):
    return np.einsum("ik,kj->ij", a, b, dtype=np.float64)


class Answers(unittest.TestCase):
    def test_products_of_transposed_and_sliced_arrays(self):
        for dtype in np.float32, np.float64:
            a, b = random.uniform(-1, 1, (2, 211, 211)).astype(dtype)
            for x, y in (a, b), (a.T, b), (a, b.T), (a[:5, :77], b[:9, :77].T):
                with np.errstate(all="raise"):
                    result = x @ y
                np.testing.assert_allclose(result, product(x, y), 0, 211 * np.finfo(dtype).eps)

    def test_solve_and_inverse(self):
        a, b = random.uniform(-1, 1, (2, 150, 150))
        np.testing.assert_allclose(product(a, np.linalg.solve(a, b)), b, 0, 1e-10)
        np.testing.assert_allclose(product(a, np.linalg.inv(a)), np.eye(150), 0, 1e-10)

    def test_determinant_takes_its_sign_from_the_pivots(self):
        triangle = np.triu(random.uniform(1, 2, (42, 42)))
        # Reversing 42 rows takes 21 swaps.
        np.testing.assert_allclose(np.linalg.det(triangle[::-1]), -triangle.diagonal().prod())

    def test_routines_that_stay_with_the_system(self):
        a = random.uniform(-1, 1, (200, 150))
        np.testing.assert_allclose(product(*np.linalg.qr(a)), a, 0, 1e-12)


class Errors(unittest.TestCase):
    def test_singular_matrix(self):
        with self.assertRaises(np.linalg.LinAlgError):
            np.linalg.solve(np.ones((3, 3)), np.ones(3))

    def test_illegal_argument_of_a_system_routine(self):
        a = np.ones((1, 1))
        with self.assertRaisesRegex(ValueError, "DORGQR parameter number 5"):
            lapack_lite.dorgqr(1, 1, 1, a, 0, a, a, 0, 0)

    def test_illegal_argument_of_an_overlaid_routine(self):
        # The program's scope has dgetrf_ only under the overlay. PyDLL raises a pending exception.
        program = ctypes.PyDLL(None)
        getrf = (program if hasattr(program, "dgetrf_") else ctypes.PyDLL("liblapack.so.3")).dgetrf_
        size, zero, info = (ctypes.byref(ctypes.c_int(value)) for value in (2, 0, 0))
        with self.assertRaisesRegex(ValueError, "DGETRF parameter number 4"):
            getrf(size, size, None, zero, None, info)


if __name__ == "__main__":
    unittest.main()
