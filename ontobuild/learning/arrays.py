"""Array types, and the array operations that the stages share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

type Ids = NDArray[np.intp]
type Mask = NDArray[np.bool_]
type Values = NDArray[np.floating[Any]]
type Matrix = NDArray[np.float32]
type Features = dict[str, NDArray[Any]]
"""Columns of equal length, by the names that the trained models use."""

_BLOCK_SIZE = 4096


def sum_by_group(groups: Ids, values: Values | Mask, size: int) -> Values:
    """Return the sum of `values` in each of `size` groups."""
    return np.bincount(groups, weights=values, minlength=size).astype(np.float64, copy=False)


def max_by_group(groups: Ids, values: Values, size: int, initial: float = 0.0) -> Values:
    """Return the maximum of `initial` and the `values` in each of `size` groups."""
    maxima = np.full(size, initial)
    np.maximum.at(maxima, groups, values.astype(np.float64, copy=False))
    return maxima


def average_others_in_group(groups: Ids, values: Values, weights: Values | Mask) -> Values:
    """Return the weighted mean of the other values in each item's group; NaN if it has none."""
    size = int(groups.max(initial=0)) + 1
    totals = sum_by_group(groups, values * weights, size)[groups] - values * weights
    others = sum_by_group(groups, weights, size)[groups] - weights
    return np.where(others > 1e-6, totals / (others + 0.5), np.nan)


def select_top(scores: Values, count: int, mask: Mask | None = None) -> Ids:
    """Return the indices of the `count` highest scores within `mask`, best first, stably."""
    indices = np.arange(len(scores)) if mask is None else np.flatnonzero(mask)
    return indices[np.argsort(-scores[indices], kind="stable")[:count]]


def build_sparse(
    rows: Ids, columns: Ids, values: Values | Mask, shape: int | tuple[int, int]
) -> csr_array:
    """Return a matrix, square if `shape` is one number, in which repeated cells add up."""
    size = (shape, shape) if isinstance(shape, int) else shape
    matrix = csr_array((values.astype(np.float32), (rows, columns)), shape=size)
    matrix.eliminate_zeros()
    return matrix


def build_incidence(rows: Sequence[Iterable[int]], column_count: int) -> csr_array:
    """Return a matrix with a 1 in each row at each of its listed columns."""
    listed = [sorted(set(row)) for row in rows]
    offsets = np.cumsum([0, *map(len, listed)])
    columns = np.fromiter((column for row in listed for column in row), np.intp, offsets[-1])
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, offsets), shape=(len(listed), column_count))


def replace_data(matrix: csr_array, data: Values | Mask) -> csr_array:
    """Return a matrix with the same stored cells and other values."""
    indices, offsets = matrix.indices.copy(), matrix.indptr.copy()
    return csr_array((data.astype(np.float32), indices, offsets), shape=matrix.shape)


def list_cells(matrix: csr_array) -> tuple[Ids, Ids]:
    """Return the row and the column of each stored value."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return rows, matrix.indices.astype(np.intp)


def get_cells(matrix: csr_array, rows: Ids, columns: Ids) -> Values:
    """Return the value at each (row, column)."""
    if not len(rows):
        return np.zeros(0)
    matrix.sum_duplicates()  # sorted rows are searched by bisection
    return np.asarray(matrix[rows, columns]).ravel()


def get_row(matrix: csr_array, row: int) -> dict[int, float]:
    """Return the stored values of one row, by column."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True))


def normalize_rows(matrix: csr_array, smoothing: float = 0.0) -> csr_array:
    """Divide each row by its sum plus `smoothing`, which shrinks rows with little evidence."""
    totals = matrix.sum(axis=1) + smoothing
    return replace_data(matrix, matrix.data / np.repeat(totals, np.diff(matrix.indptr)))


def keep_row_maxima(matrix: csr_array, count: int) -> csr_array:
    """Return the matrix with only the `count` largest values of each row."""
    rows, columns = list_cells(matrix)
    order = np.lexsort((columns, -matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < count]
    return build_sparse(rows[kept], columns[kept], matrix.data[kept], matrix.shape)


def drop_diagonal(matrix: csr_array) -> csr_array:
    """Return the matrix without its diagonal."""
    rows, columns = list_cells(matrix)
    return build_sparse(rows, columns, matrix.data * (rows != columns), matrix.shape)


def normalize_vectors(vectors: Matrix) -> Matrix:
    """Scale each non-zero row to unit length."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def dot_pairs(left: Matrix, right: Matrix, rows: Ids, columns: Ids) -> Values:
    """Return `left[row] @ right[column]` for each pair, in bounded memory."""
    products = np.zeros(len(rows), np.float32)
    for block in _iterate_blocks(len(rows), _BLOCK_SIZE // 8):
        products[block] = np.einsum("ij,ij->i", left[rows[block]], right[columns[block]])
    return products


def find_nearest(queries: Matrix, targets: Matrix, count: int) -> csr_array:
    """Return each query's `count` highest dot products with the targets."""
    count = min(count, len(targets))
    columns = np.zeros((len(queries), count), np.intp)
    products = np.zeros(columns.shape, np.float32)
    for block in _iterate_blocks(len(queries) if count else 0, _BLOCK_SIZE // 4):
        scores = queries[block] @ targets.T
        columns[block] = np.argpartition(scores, -count, axis=1)[:, -count:]
        products[block] = np.take_along_axis(scores, columns[block], axis=1)
    rows = np.repeat(np.arange(len(queries)), count)
    return build_sparse(rows, columns.ravel(), products.ravel(), (len(queries), len(targets)))


def _iterate_blocks(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))
