/* Random schemes, and the plain sweep that they are compared with. */
#ifndef TW_TESTS_STENCIL_SCHEMES_H
#define TW_TESTS_STENCIL_SCHEMES_H

#include "tilewright.h"

enum { MOST_FIELDS = 4, MOST_STAGES = 4, MOST_TERMS = 6, MOST_POINTS = 9 };
enum { NOW, PREVIOUS, NEXT };

typedef struct term {
    int field, level, offsets[3];
    double weight;
} term;

/* out = (out if it accumulates) + the terms + a little of the step and the place. With a summed
 * axis, the first term is taken at every index along it. */
typedef struct stage_recipe {
    int out, term_count, summed_axis;
    bool accumulates;
    term terms[MOST_TERMS];
    int64_t summed_size, points[MOST_POINTS][3];
} stage_recipe;

/* It holds pointers into itself. */
typedef struct random_scheme {
    tw_scheme scheme;
    tw_precision precision;
    int64_t size[3]; /* 1 where the scheme's is 0 */
    int field_count, stage_count, level_counts[MOST_FIELDS];
    stage_recipe recipes[MOST_STAGES];
    void *blocks[MOST_FIELDS][3];
} random_scheme;

/* The same seed gives the same scheme and values, in arrays of its own. */
void scheme_make(random_scheme *r, uint64_t seed);
void scheme_free(random_scheme *r);

void *cell_of(const random_scheme *r, int field, int array, const int64_t at[3]);

/* For each step, stage and point in turn. */
void sweep_plainly(random_scheme *r, int64_t steps);

/* Over every level of every field. */
bool have_same_bits(const random_scheme *one, const random_scheme *other);

/* A tiling by hand, or one time in four the model's. */
tw_stencil_options random_tiling(uint64_t *state);

#endif
