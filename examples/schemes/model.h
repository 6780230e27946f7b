/* Five stencil schemes, each in a file of its own with a problem whose solution is known. main.c
 * runs those problems, and `tilewright bench stencil` times the same stages on larger grids. */
#ifndef TW_EXAMPLES_MODEL_H
#define TW_EXAMPLES_MODEL_H

#include <tilewright.h>

typedef struct simulation simulation;

typedef struct model {
    const char *name, *title;
    tw_precision precision;
    int levels[TW_MAX_FIELDS]; /* of each field, up to the first 0 */
    int unknowns;              /* the fields that change, which come first */
    /* Sets the scheme's stages, and makes what they read. False if memory is short. */
    bool (*set_stages)(simulation *s);

    /* The problem with a known solution. */
    int64_t size[3], steps;
    tw_boundary boundary;
    /* A field's value by the differential equation; NaN where that says nothing of the grid's. */
    double (*exact)(int field, const int64_t at[3], int64_t step);
    double tolerance; /* for the scheme's truncation error, as a share of the largest value */
} model;

extern const model heat2d_model, heat3d_model, wave_model, fdtd_model, transport_model;

/* A model on a grid. The stages point into it, so it stays where it was created. */
struct simulation {
    const model *model;
    tw_scheme scheme;
    bool packed;   /* in arrays from calloc, and not from tw_field_allocate */
    double *table; /* by level or by step; from malloc, or null */
    int64_t table_length;
    int64_t source[1][3];
};

/* The fields start as zeros. False if memory is short; free it either way. */
bool simulation_create(simulation *s, const model *m, const int64_t size[3], tw_boundary boundary,
                       bool packed);
void simulation_free(simulation *s);

/* For set_stages. False if memory is short. */
bool simulation_add_table(simulation *s, int64_t length);

/* Rows run along x, and are counted along y and then z. */
int64_t simulation_rows(const simulation *s);
void *simulation_row(const simulation *s, int field, int level, int64_t row);

static inline int64_t model_real_bytes(const model *m) {
    return m->precision == TW_SINGLE ? sizeof(float) : sizeof(double);
}

#endif
