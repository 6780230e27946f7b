"""The same values, laid out in memory in each way that NumPy allows."""

import numpy as np


def transposed(array):
    """Each matrix of a stack in Fortran order."""
    return array.swapaxes(-1, -2).copy().swapaxes(-1, -2) if array.ndim > 1 else array


def inside(array, step=1, order="C"):
    """A view into a larger array of NaN, which would spoil any result that it reached."""
    larger = np.full([abs(step) * size + 3 for size in array.shape], np.nan, array.dtype, order)
    view = larger[(slice(None, None, step),) * array.ndim]
    view = view[tuple(slice(1, size + 1) for size in array.shape)]
    view[...] = array
    return view


def unaligned(array):
    view = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    view[...] = array
    return view


def field(array):
    """With strides that are no multiple of an element's size."""
    records = np.zeros(array.shape, [("value", array.dtype), ("flag", "u1")])
    records["value"] = array
    return records["value"]


LAYOUTS = {
    "c": np.copy,
    "fortran": np.asfortranarray,
    "transposed": transposed,
    "sliced": inside,
    "sliced fortran": lambda array: inside(array, order="F"),
    "stepped": lambda array: inside(array, 2),
    "reversed": lambda array: inside(array, -1),
    "first axis reversed": lambda array: array[::-1].copy()[::-1],
    "unaligned": unaligned,
    "field": field,
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
}
