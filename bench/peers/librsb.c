/* The sparse product in librsb, after its autotuning. */
#include "peers/matrix.h"

#include <rsb.h>

static struct rsb_mtx_t *handle;
static const void *one, *zero;
static void *x, *y;

static void check(rsb_err_t error) {
    char message[256] = "";
    if (error == RSB_ERR_NO_ERROR)
        return;
    rsb_strerror_r(error, message, sizeof message);
    peer_fail("%s", message);
}

static void multiply(void) { check(rsb_spmv(RSB_TRANSPOSITION_N, one, handle, x, 1, zero, y, 1)); }

static int64_t store(void) {
    peer_store_result(y);
    return 0;
}

static void create(const peer_matrix *a) {
    rsb_flags_t flags = RSB_FLAG_DEFAULT_RSB_MATRIX_FLAGS;
    if (peer_variant("symmetric"))
        flags |= RSB_FLAG_LOWER_SYMMETRIC;
    rsb_err_t error;
    handle = rsb_mtx_alloc_from_csr_const(
        a->values, a->starts, a->columns, a->starts[a->rows],
        a->single ? RSB_NUMERICAL_TYPE_FLOAT : RSB_NUMERICAL_TYPE_DOUBLE, a->rows, a->cols,
        RSB_DEFAULT_ROW_BLOCKING, RSB_DEFAULT_COL_BLOCKING, flags, &error);
    check(error);
}

int main(int count, char **arguments) {
    (void)count;
    static const float singles[] = {0, 1};
    static const double doubles[] = {0, 1};
    peer_start(arguments);
    check(rsb_lib_init(RSB_NULL_INIT_OPTIONS));
    peer_matrix a = peer_load_matrix();
    zero = a.single ? (const void *)singles : doubles;
    one = (const char *)zero + a.value_bytes;
    x = peer_copy("vector");
    y = peer_copy("result");
    create(&a);
    /* Tunes the blocking, with the default number of rounds. The harness varies the threads. */
    check(rsb_tune_spmm(&handle, NULL, NULL, 0, 0, RSB_TRANSPOSITION_N, one, NULL, 1,
                        RSB_FLAG_WANT_COLUMN_MAJOR_ORDER, x, a.cols, zero, y, a.rows));
    multiply();
    peer_serve(
        (peer_work){"librsb " RSB_LIBRSB_VER_STRING, multiply, store, peer_read_command, false});
}
