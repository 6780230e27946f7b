/* The arrays of a model. */
#include "model.h"

#include <stdlib.h>

int64_t simulation_rows(const simulation *s) {
    const int64_t *size = s->scheme.size;
    return size[1] * (size[2] ? size[2] : 1);
}

void *simulation_row(const simulation *s, int field, int level, int64_t row) {
    const tw_field *f = &s->scheme.fields[field];
    const int64_t y = row % s->scheme.size[1], z = row / s->scheme.size[1];
    return (char *)f->levels[level] +
           (y * f->strides[1] + z * f->strides[2]) * model_real_bytes(s->model);
}

static bool allocate_packed(const simulation *s, tw_field *field, int levels) {
    const int64_t *size = s->scheme.size;
    *field = (tw_field){.strides = {1, size[0], size[0] * size[1]}};
    for (int level = 0; level < levels; level++) {
        field->levels[level] = calloc(size[0] * simulation_rows(s), model_real_bytes(s->model));
        if (!field->levels[level])
            return false;
    }
    return true;
}

bool simulation_create(simulation *s, const model *m, const int64_t size[3], tw_boundary boundary,
                       bool packed) {
    *s = (simulation){.model = m, .packed = packed};
    for (int axis = 0; axis < 3; axis++) {
        s->scheme.size[axis] = size[axis];
        s->scheme.boundaries[axis] = boundary;
    }
    for (int number = 0; m->levels[number]; number++) {
        tw_field *field = &s->scheme.fields[number];
        if (packed ? !allocate_packed(s, field, m->levels[number])
                   : tw_field_allocate(field, m->precision, size, m->levels[number]) != TW_OK)
            return false;
    }
    return m->set_stages(s);
}

bool simulation_add_table(simulation *s, int64_t length) {
    s->table_length = length;
    s->table = calloc(length, sizeof *s->table);
    return s->table != NULL;
}

void simulation_free(simulation *s) {
    for (tw_field *field = s->scheme.fields; field < s->scheme.fields + TW_MAX_FIELDS; field++) {
        if (s->packed)
            for (int level = 0; level < 3; level++)
                free(field->levels[level]);
        else
            tw_field_free(field);
    }
    free(s->table);
    *s = (simulation){0};
}
