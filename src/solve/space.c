#include "solve/space.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "solve/parts.h"
#include "sparse/fused.h"

#include <float.h>

TW_DEFINE_VARIANTS(tw_passes);
TW_DEFINE_VARIANTS(tw_row_kernels);

enum {
    RANGE_ELEMENTS = 512,
    ELEMENTS_PER_THREAD = 4096,
    ENTRIES_PER_THREAD = 10000,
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
    /* If set, each range of y = A x comes before the pass. */
    const void *x;
    void *y;
} pass_job;

static int64_t range_count(const tw_space *space) {
    return tw_divide_up(space->a->rows, RANGE_ELEMENTS);
}

static size_t element_bytes(const tw_space *space) {
    return tw_precision_bytes(space->a->precision);
}

static double *allocate_sums(const tw_space *space, const tw_sparse *tiled) {
    int64_t ranges = tw_max(range_count(space), tiled ? tw_sparse_panel_count(tiled) : 0);
    return tw_allocate((ranges + 1) * space->most_sums, sizeof(double));
}

tw_status tw_space_create(tw_operator *a, int most_sums, tw_space *space) {
    *space = (tw_space){.a = a, .most_sums = (int)tw_max(most_sums, TW_PASS_SUMS)};
    tw_status status = tw_isa_select(&space->isa);
    if (status != TW_OK)
        return status;
    space->passes = tw_passes_variants[space->isa][space->a->precision];
    space->row_kernels = tw_row_kernels_variants[space->isa][a->precision];
    space->threads = tw_threads_for(space->a->rows, ELEMENTS_PER_THREAD);

    int64_t bytes = space->a->rows * (int64_t)element_bytes(space);
    bytes = bytes < PAGE_BYTES ? tw_round_up(bytes, TW_ALIGNMENT)
                               : tw_round_up(bytes, PAGE_BYTES) + STAGGER_BYTES;
    space->stride = bytes / (int64_t)element_bytes(space);
    space->sums = allocate_sums(space, a->tiled);
    return space->sums ? TW_OK : tw_fail_memory("the solver's sums");
}

void tw_space_expect(tw_space *space, double products) {
    tw_sparse *tiled = tw_operator_tile_for(space->a, products);
    double *sums = tiled ? allocate_sums(space, tiled) : NULL;
    if (!sums) {
        tw_sparse_free(tiled);
        return;
    }
    tw_free(space->sums);
    space->sums = sums;
    space->a->tiled = space->a->own_tiled = tiled;
}

void tw_space_free(tw_space *space) { tw_free(space->sums); }

void *tw_space_allocate(const tw_space *space, int64_t count) {
    void *vectors;
    return tw_allocate_parts(
        (const tw_part[]){{&vectors, count * space->stride, element_bytes(space)}, {0}});
}

void *tw_space_vector(const tw_space *space, void *block, int64_t index) {
    return (char *)block + index * space->stride * element_bytes(space);
}

void tw_space_zero(const tw_space *space, void *vector) {
    tw_space_run(space, space->passes->clear, &(tw_operands){.z = vector});
}

void tw_space_copy(const tw_space *space, const void *from, void *to) {
    tw_space_run(space, space->passes->weigh, &(tw_operands){.z = to, .a = from});
}

double tw_space_epsilon(const tw_space *space) {
    return space->a->precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

static pass_job make_job(const tw_space *space, tw_pass *pass, const tw_operands *operands) {
    bool projects = pass == space->passes->project;
    return (pass_job){.space = space,
                      .pass = pass,
                      .operands = operands,
                      .width = projects ? operands->count + 1 : TW_PASS_SUMS};
}

static void run_range(void *context, int64_t range, int64_t begin, int64_t end) {
    const pass_job *job = context;
    job->pass(job->operands, begin, end, job->space->sums + range * job->width);
}

/* A thread takes the same share in every pass, so that its elements stay in its cache. */
static void run_share(void *context, int thread, int team) {
    const pass_job *job = context;
    int64_t ranges = range_count(job->space), rows = job->space->a->rows;
    for (int64_t range = ranges * thread / team; range < ranges * (thread + 1) / team; range++) {
        int64_t begin = range * RANGE_ELEMENTS, end = tw_min(begin + RANGE_ELEMENTS, rows);
        if (job->y)
            job->space->row_kernels->multiply(&job->space->a->csr, job->x, job->y, begin, end);
        run_range(context, range, begin, end);
    }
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
    const tw_operator *a = space->a;
    if (a->tiled) {
        tw_sparse_multiply_fused(a->tiled, 1, x, 0, y, run_range, &job);
        return add_ranges(&job, tw_sparse_panel_count(a->tiled));
    }
    job.x = x;
    job.y = y;
    tw_run_team(tw_threads_for(a->entries, ENTRIES_PER_THREAD), run_share, &job);
    return add_ranges(&job, range_count(space));
}
