#include "solve/space.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "sparse/fused.h"

#include <float.h>
#include <string.h>

TW_DEFINE_VARIANTS(tw_passes);

enum {
    RANGE_ELEMENTS = 1024,
    ELEMENTS_PER_THREAD = 4096,
    PAGE_BYTES = 4096,
    /* Vectors that a pass reads side by side start this much later in their pages, so that they
     * fall into different cache sets and no load seems to follow a store to the same address. */
    STAGGER_BYTES = 7 * TW_ALIGNMENT,
};

typedef struct pass_job {
    const tw_space *space;
    tw_pass *pass;
    const tw_operands *operands;
    int width; /* sums of one range */
} pass_job;

static int64_t range_count(const tw_space *space) {
    return tw_divide_up(space->info.rows, RANGE_ELEMENTS);
}

static size_t element_bytes(const tw_space *space) {
    return tw_precision_bytes(space->info.precision);
}

tw_status tw_space_create(const tw_sparse *matrix, int most_sums, tw_space *space) {
    *space = (tw_space){.matrix = matrix};
    tw_sparse_describe(matrix, &space->info);
    tw_status status = tw_isa_select(&space->isa);
    if (status != TW_OK)
        return status;
    space->passes = tw_passes_variants[space->isa][space->info.precision];
    space->threads = tw_threads_for(space->info.rows, ELEMENTS_PER_THREAD);

    int64_t bytes = space->info.rows * (int64_t)element_bytes(space);
    bytes = bytes < PAGE_BYTES ? tw_round_up(bytes, TW_ALIGNMENT)
                               : tw_round_up(bytes, PAGE_BYTES) + STAGGER_BYTES;
    space->stride = bytes / (int64_t)element_bytes(space);

    int64_t ranges = tw_max(range_count(space), tw_sparse_panel_count(matrix));
    space->sums = tw_allocate((ranges + 1) * tw_max(most_sums, TW_PASS_SUMS), sizeof(double));
    return space->sums ? TW_OK : tw_fail_memory("the solver's sums");
}

void tw_space_free(tw_space *space) { tw_free(space->sums); }

void *tw_space_allocate(const tw_space *space, int64_t count) {
    return tw_allocate(count * space->stride, element_bytes(space));
}

void *tw_space_vector(const tw_space *space, void *block, int64_t index) {
    return (char *)block + index * space->stride * element_bytes(space);
}

void tw_space_zero(const tw_space *space, void *vector) {
    memset(vector, 0, space->info.rows * element_bytes(space));
}

void tw_space_copy(const tw_space *space, const void *from, void *to) {
    memcpy(to, from, space->info.rows * element_bytes(space));
}

double tw_space_epsilon(const tw_space *space) {
    return space->info.precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

static pass_job make_job(const tw_space *space, tw_pass *pass, const tw_operands *operands) {
    bool projects = pass == space->passes->project;
    return (pass_job){space, pass, operands, projects ? operands->count + 1 : TW_PASS_SUMS};
}

static void run_range(void *context, int64_t range, int64_t begin, int64_t end) {
    const pass_job *job = context;
    job->pass(job->operands, begin, end, job->space->sums + range * job->width);
}

/* A thread takes the same share in every pass, so that its elements stay in its cache. */
static void run_share(void *context, int thread, int team) {
    const pass_job *job = context;
    int64_t ranges = range_count(job->space), rows = job->space->info.rows;
    for (int64_t range = ranges * thread / team; range < ranges * (thread + 1) / team; range++)
        run_range(context, range, range * RANGE_ELEMENTS,
                  tw_min((range + 1) * RANGE_ELEMENTS, rows));
}

static const double *add_ranges(const pass_job *job, int64_t ranges) {
    double *sums = job->space->sums, *totals = sums + ranges * job->width;
    for (int i = 0; i < job->width; i++) {
        double total = 0;
        for (int64_t range = 0; range < ranges; range++)
            total += sums[range * job->width + i];
        totals[i] = total;
    }
    return totals;
}

const double *tw_space_run(const tw_space *space, tw_pass *pass, const tw_operands *operands) {
    pass_job job = make_job(space, pass, operands);
    tw_run_team(space->threads, run_share, &job);
    return add_ranges(&job, range_count(space));
}

const double *tw_space_multiply(const tw_space *space, const void *x, void *y, tw_pass *pass,
                                const tw_operands *operands) {
    pass_job job = make_job(space, pass, operands);
    tw_sparse_multiply_fused(space->matrix, 1, x, 0, y, run_range, &job);
    return add_ranges(&job, tw_sparse_panel_count(space->matrix));
}
