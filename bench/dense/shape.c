#include "dense/shape.h"

#include "base/arithmetic.h"
#include "base/status.h"
#include "harness/names.h"

/* Keeps every count of bytes far inside 64 bits, and every leading dimension inside an int. */
enum { MOST_SIZE = 100000000 };

static bool take_size(const char **text, int *size) {
    int64_t count = 0;
    bool valid = tw_name_count(text, 1, MOST_SIZE, &count);
    *size = valid ? (int)count : 0;
    return valid;
}

static bool take_sides(const char **text, tw_shape *shape) {
    bool is_product = shape->routine == TW_GEMM;
    if (!take_size(text, &shape->m))
        return false;
    shape->n = shape->m;
    shape->k = is_product ? shape->m : 0;
    if (!tw_name_skip(text, "x"))
        return true;
    return take_size(text, &shape->n) &&
           (!is_product || (tw_name_skip(text, "x") && take_size(text, &shape->k)));
}

static bool take_transpose(const char **text, tw_transpose *transpose) {
    *transpose = tw_name_skip(text, "T") ? TW_TRANSPOSE : TW_NO_TRANSPOSE;
    return *transpose || tw_name_skip(text, "N");
}

static bool take_part(const char **text, tw_shape *shape) {
    if (tw_name_skip(text, "ld"))
        return take_size(text, &shape->ld_unit);
    if (shape->routine != TW_GEMM)
        return false;
    if (!tw_name_skip(text, "beta"))
        return take_transpose(text, &shape->transpose_a) &&
               take_transpose(text, &shape->transpose_b);
    shape->beta = tw_name_skip(text, "1");
    return shape->beta || tw_name_skip(text, "0");
}

tw_status tw_shape_parse(const char *name, tw_routine routine, tw_shape *shape) {
    *shape = (tw_shape){.routine = routine};
    const char *text = name;
    bool is_valid = take_sides(&text, shape);
    while (is_valid && *text)
        is_valid = tw_name_skip(&text, "/") && take_part(&text, shape);
    if (is_valid)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "'%s' is not a shape such as %s, with sizes from 1 to %s", name,
                   routine == TW_GEMM ? "64, 30x20x10 or 30x20x10/TN/beta1/ld128"
                                      : "64, 30x20 or 30x20/ld128",
                   tw_text_count(MOST_SIZE).text);
}

tw_text tw_shape_name(const tw_shape *shape) {
    static const char *const transposes[2][2] = {{"", "/NT"}, {"/TN", "/TT"}};
    tw_text depth = shape->k ? tw_text_of("x%d", shape->k) : (tw_text){""};
    tw_text unit = shape->ld_unit ? tw_text_of("/ld%d", shape->ld_unit) : (tw_text){""};
    return tw_text_of("%dx%d%s%s%s%s", shape->m, shape->n, depth.text,
                      transposes[shape->transpose_a][shape->transpose_b],
                      shape->beta ? "/beta1" : "", unit.text);
}

int tw_shape_least_side(const tw_shape *shape) {
    return (int)tw_min(tw_min(shape->m, shape->n), shape->k ? shape->k : shape->m);
}

int tw_shape_greatest_side(const tw_shape *shape) {
    return (int)tw_max(tw_max(shape->m, shape->n), shape->k);
}
