#include "solve/rounded.h"

#include "base/memory.h"
#include "base/threads.h"

/* Smaller systems stay in cache, where instructions count and not bytes. */
enum { LEAST_ENTRIES = 1000000, SAMPLED_ENTRIES = 1000, NUMBERS_PER_THREAD = 10000 };
/* Entries of about these sizes keep the method's sums within the range of a float. */
static const double SMALLEST_SCALE = 1e-12, LARGEST_SCALE = 1e14;

typedef struct conversion {
    double *wide;
    float *narrow;
    int64_t count;
    tw_precision to;
} conversion;

static void convert_share(void *context, int thread, int team) {
    const conversion c = *(const conversion *)context;
    int64_t begin = c.count * thread / team, end = c.count * (thread + 1) / team;
    if (c.to == TW_SINGLE)
        for (int64_t i = begin; i < end; i++)
            c.narrow[i] = (float)c.wide[i];
    else
        for (int64_t i = begin; i < end; i++)
            c.wide[i] = c.narrow[i];
}

static void convert(conversion c) {
    tw_run_team(tw_threads_for(c.count, NUMBERS_PER_THREAD), convert_share, &c);
}

/* A matrix that is tiled already would have to be tiled again. */
static bool would_gain(const tw_system *exact) {
    const tw_operator *a = exact->space.a;
    if (a->precision != TW_DOUBLE || a->tiled || a->entries < LEAST_ENTRIES)
        return false;
    double scale = exact->space.passes->largest(a->csr.values, SAMPLED_ENTRIES);
    return scale > SMALLEST_SCALE && scale < LARGEST_SCALE;
}

bool tw_rounded_create(tw_system *exact, tw_rounded *rounded) {
    if (!would_gain(exact))
        return false;
    *rounded = (tw_rounded){.exact = exact, .a = *exact->space.a};
    tw_csr *csr = &rounded->a.csr;
    double *values = (double *)csr->values;
    csr->precision = rounded->a.precision = TW_SINGLE;
    csr->values = csr->own_values = tw_allocate(rounded->a.entries, sizeof(float));
    if (!csr->values ||
        tw_system_create_bare(&rounded->a, TW_PASS_SUMS, &rounded->system) != TW_OK) {
        tw_rounded_free(rounded);
        return false;
    }
    convert((conversion){values, csr->own_values, rounded->a.entries, TW_SINGLE});
    return true;
}

/* The pattern is the exact system's. */
void tw_rounded_free(tw_rounded *rounded) {
    tw_system_free(&rounded->system);
    tw_sparse_free(rounded->a.own_tiled);
    tw_free(rounded->a.csr.own_values);
}

void tw_rounded_begin_round(const tw_rounded *rounded) {
    tw_system_begin_round(rounded->exact);
    convert((conversion){rounded->exact->r, rounded->system.r, rounded->a.rows, TW_SINGLE});
    tw_space_zero(&rounded->system.space, rounded->system.correction);
}

void tw_rounded_deliver(const tw_rounded *rounded) {
    convert((conversion){rounded->exact->correction, rounded->system.correction, rounded->a.rows,
                         TW_DOUBLE});
}
