/* The sparse product in MKL's inspector-executor interface. */
#include "peers/matrix.h"

#include <mkl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        sparse_status_t status = (call);                                                           \
        if (status != SPARSE_STATUS_SUCCESS)                                                       \
            peer_fail("status %d from %.24s", (int)status, #call);                                 \
    } while (0)

enum { EXPECTED_CALLS = 1000000 };

static peer_matrix a;
static sparse_matrix_t handle;
static struct matrix_descr kind;
static void *x, *y;

static void multiply(void) {
    if (a.single)
        CHECK(mkl_sparse_s_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle, kind, x, 0, y));
    else
        CHECK(mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle, kind, x, 0, y));
}

static int64_t store(void) {
    peer_store_result(y);
    return 0;
}

static void create_csr(void) {
    if (a.single)
        CHECK(mkl_sparse_s_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.starts,
                                      a.starts + 1, a.columns, a.values));
    else
        CHECK(mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.starts,
                                      a.starts + 1, a.columns, a.values));
}

static int compare_columns(const void *p, const void *q) {
    return *(const int *)p - *(const int *)q;
}

/* Lists, for each row of blocks, the columns of blocks that it uses. */
static void list_blocks(int side, int *starts, int *columns) {
    starts[0] = 0;
    for (int row = 0; row < a.rows / side; row++) {
        int first = a.starts[row * side], count = a.starts[(row + 1) * side] - first, kept = 0;
        int *list = columns + starts[row];
        for (int i = 0; i < count; i++)
            list[i] = a.columns[first + i] / side;
        qsort(list, count, sizeof *list, compare_columns);
        for (int i = 0; i < count; i++)
            if (kept == 0 || list[i] != list[kept - 1])
                list[kept++] = list[i];
        starts[row + 1] = starts[row] + kept;
    }
}

/* mkl_sparse_convert_bsr answers "not supported". */
static void create_bsr(int side) {
    int rows = a.rows / side, cols = a.cols / side;
    int *starts = peer_allocate((rows + 1) * sizeof(int));
    int *columns = peer_allocate(a.starts[a.rows] * sizeof(int));
    list_blocks(side, starts, columns);
    size_t bytes = (size_t)starts[rows] * side * side * a.value_bytes;
    void *values = memset(peer_allocate(bytes), 0, bytes);
    for (int row = 0; row < a.rows; row++)
        for (int at = a.starts[row], block = starts[row / side]; at < a.starts[row + 1]; at++) {
            while (columns[block] != a.columns[at] / side)
                block++;
            size_t place = ((size_t)block * side + row % side) * side + a.columns[at] % side;
            memcpy((char *)values + place * a.value_bytes, (char *)a.values + at * a.value_bytes,
                   a.value_bytes);
        }
    if (a.single)
        CHECK(mkl_sparse_s_create_bsr(&handle, SPARSE_INDEX_BASE_ZERO, SPARSE_LAYOUT_ROW_MAJOR,
                                      rows, cols, side, starts, starts + 1, columns, values));
    else
        CHECK(mkl_sparse_d_create_bsr(&handle, SPARSE_INDEX_BASE_ZERO, SPARSE_LAYOUT_ROW_MAJOR,
                                      rows, cols, side, starts, starts + 1, columns, values));
}

static void create(void) {
    if (peer_variant("blocks"))
        create_bsr(peer_variant("blocks"));
    else
        create_csr();
    bool symmetric = peer_variant("symmetric");
    kind =
        (struct matrix_descr){symmetric ? SPARSE_MATRIX_TYPE_SYMMETRIC : SPARSE_MATRIX_TYPE_GENERAL,
                              SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT};
}

/* Where MKL has no optimised form it refuses the hints, and multiplies all the same. */
static void optimise(void) {
    mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, kind, EXPECTED_CALLS);
    mkl_sparse_set_memory_hint(handle, SPARSE_MEMORY_AGGRESSIVE);
    mkl_sparse_optimize(handle);
}

int main(int count, char **arguments) {
    (void)count;
    peer_start(arguments);
    mkl_set_num_threads((int)peer_number("threads"));
    a = peer_load_matrix();
    x = peer_copy("vector");
    y = peer_copy("result");
    create();
    if (!peer_variant("unoptimised"))
        optimise();
    multiply();
    char version[64];
    MKLVersion v;
    mkl_get_version(&v);
    snprintf(version, sizeof version, "MKL %d.%d", v.MajorVersion, v.UpdateVersion);
    peer_serve((peer_work){version, multiply, store, peer_read_command, false});
}
