#include "loops/motion.h"

#include <math.h>

/* A longer way back leaves room for vectors. */
enum { NEAR_ITERATIONS = 3 };

typedef struct motion {
    double place, stride;
} motion;

/* At an iteration away from most loops' ends and diagonals; over two steps for the sake of i / 2.
 */
static motion motion_in(const tw_study *study, const tw_reference *reference, const tw_node *loop) {
    const tw_size *sizes = study->splitter.nest->sizes;
    int64_t here[TW_MAX_LOOP_DEPTH], there[TW_MAX_LOOP_DEPTH], step = 1;
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++)
        here[depth] = there[depth] = 6 + 7 * depth;
    tw_expr_evaluate(loop->loop.step, sizes, NULL, &step);
    there[loop->depth] += loop->loop.descends ? -2 * step : 2 * step;
    motion m = {reference->offset, 0};
    for (int d = 0; d < reference->rank; d++) {
        double stride = study->placements[reference->number].strides[d];
        int64_t from, to;
        if (tw_expr_evaluate(reference->subscripts[d].index, sizes, here, &from) &&
            tw_expr_evaluate(reference->subscripts[d].index, sizes, there, &to)) {
            m.place += from * stride;
            m.stride += ((double)to - from) * stride / 2;
        }
    }
    return m;
}

double tw_stride_in(const tw_study *study, const tw_reference *reference, const tw_node *loop) {
    return fabs(motion_in(study, reference, loop).stride);
}

typedef struct body {
    int count;
    tw_node *const *statements;
} body;

/* Whether a read gets what a write in the same body left a few iterations before. */
static bool reads_recent_write(const tw_study *study, body b, const tw_node *loop,
                               const tw_reference *read) {
    for (int k = 0; k < b.count; k++) {
        const tw_statement *statement = &b.statements[k]->statement;
        for (int r = statement->reference_count - 1; r >= 0 && statement->references[r].writes;
             r--) {
            const tw_reference *write = &statement->references[r];
            if (write->variable != read->variable)
                continue;
            motion from = motion_in(study, write, loop), to = motion_in(study, read, loop);
            if (from.stride != to.stride)
                continue;
            if (to.stride == 0 && from.place == to.place)
                return write->number >= read->number;
            double back = to.stride ? (from.place - to.place) / to.stride : 0;
            if (back >= 1 && back <= NEAR_ITERATIONS && back == floor(back))
                return true;
        }
    }
    return false;
}

/* A sum waits for its last addition alone. Elsewhere, about half of a statement's work does. */
double tw_chain_length(const tw_study *study, const tw_node *innermost, const tw_node *loop) {
    const tw_nest *nest = study->splitter.nest;
    body b = {0, NULL};
    for (int s = 0; s < nest->statement_count; s++)
        if (tw_node_is_within(nest->statements[s], innermost)) {
            if (nest->statements[s]->parent != innermost)
                return 0;
            b.statements = b.count++ ? b.statements : &nest->statements[s];
        }
    double longest = 0;
    for (int k = 0; k < b.count; k++) {
        const tw_statement *statement = &b.statements[k]->statement;
        for (int r = 0; r < statement->reference_count && statement->flops > 0; r++) {
            const tw_reference *read = &statement->references[r];
            if (read->reads && reads_recent_write(study, b, loop, read))
                longest = fmax(longest,
                               read->reduces || read->writes ? 1 : fmax(1, statement->flops / 2));
        }
    }
    return longest;
}
