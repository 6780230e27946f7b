#include "base/memory.h"
#include "sparse/product.h"

#include <stdatomic.h>

enum { THREAD_ELEMENTS = 5000 };

typedef struct pass {
    const tw_product *product;
    tw_vector_copy copy;
} pass;

static void copy_in(void *context, int thread, int team) {
    const pass *p = context;
    const tw_sparse *matrix = p->product->matrix;
    const int64_t cols = matrix->info.cols;
    matrix->kernels->copy(&p->copy, cols * thread / team, cols * (thread + 1) / team);
}

/* The panels' borders serve as ranges of the caller's rows, whatever the numbering. */
static void copy_out(void *context, int thread, int team) {
    const pass *p = context;
    const tw_sparse *matrix = p->product->matrix;
    const int64_t count = matrix->panel_count;
    for (int64_t i = count * thread / team; i < count * (thread + 1) / team; i++) {
        const int64_t begin = matrix->panels[i].first_row, end = begin + matrix->panels[i].rows;
        matrix->kernels->copy(&p->copy, begin, end);
        if (p->product->finish)
            p->product->finish(p->product->context, i, begin, end);
    }
}

static void multiply_vector(const tw_product *p, int64_t vector, char *room) {
    const tw_sparse *matrix = p->matrix;
    const tw_numbering *numbering = matrix->numbering;
    const int64_t size = (int64_t)tw_precision_bytes(matrix->info.precision);
    char *x = room, *y = room + matrix->info.cols * size;
    pass in = {p,
               {.from = p->x + vector * (p->by_rows ? 1 : p->ldx) * size,
                .from_stride = p->by_rows ? p->ldx : 1,
                .numbers = numbering ? numbering->outer : NULL,
                .to = x,
                .to_stride = 1}};
    pass out = {p,
                {.from = y,
                 .from_stride = 1,
                 .numbers = numbering ? numbering->inner : NULL,
                 .to = p->y + vector * (p->by_rows ? 1 : p->ldy) * size,
                 .to_stride = p->by_rows ? p->ldy : 1,
                 .beta = p->beta}};
    tw_run_team(tw_threads_for(matrix->info.cols, THREAD_ELEMENTS), copy_in, &in);
    tw_product_by_columns((tw_product){matrix, .alpha = p->alpha, .x = x, .y = y, .count = 1});
    tw_run_team(tw_threads_for(matrix->info.rows, THREAD_ELEMENTS), copy_out, &out);
}

/* The room is kept, because fresh pages would cost more than the product. */
bool tw_product_by_copies(tw_product p) {
    _Atomic(void *) *spare = &((tw_sparse *)p.matrix)->spare;
    char *room = atomic_exchange(spare, NULL);
    room = room ? room : tw_sparse_allocate_room(p.matrix);
    if (!room)
        return false;
    for (int64_t vector = 0; vector < p.count; vector++)
        multiply_vector(&p, vector, room);
    tw_free(atomic_exchange(spare, room));
    return true;
}
