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

#ifdef AS_INTEL
/* MKL asks who made the processor, and keeps its AVX2 and AVX-512 kernels for Intel's. Older
 * releases call the first of these; newer ones call the function that the others return. */
typedef int question(void);
int mkl_serv_intel_cpu_true(void) { return 1; }
question *mkl_serv_get_cpu_true(void) { return mkl_serv_intel_cpu_true; }
question *mkl_serv_get_cpu(void) { return mkl_serv_intel_cpu_true; }
#endif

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

static void create(void) {
    if (a.single)
        CHECK(mkl_sparse_s_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.starts,
                                      a.starts + 1, a.columns, a.values));
    else
        CHECK(mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.starts,
                                      a.starts + 1, a.columns, a.values));
    if (peer_variant("blocks"))
        CHECK(mkl_sparse_convert_bsr(handle, peer_variant("blocks"), SPARSE_LAYOUT_ROW_MAJOR,
                                     SPARSE_OPERATION_NON_TRANSPOSE, &handle));
    kind = (struct matrix_descr){
        peer_variant("symmetric") ? SPARSE_MATRIX_TYPE_SYMMETRIC : SPARSE_MATRIX_TYPE_GENERAL,
        peer_variant("lower") ? SPARSE_FILL_MODE_LOWER : SPARSE_FILL_MODE_UPPER,
        SPARSE_DIAG_NON_UNIT};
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
    if (getenv("TRY")) { FILE*f=fopen("/tmp/bench-mkl.txt","a"); fprintf(f,"%s %s\n",peer_text("variant"),v.Processor); fclose(f);}
    peer_serve((peer_work){version, multiply, store, peer_read_command, false});
}
