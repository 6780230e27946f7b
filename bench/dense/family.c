#include "dense/family.h"

#include "base/random.h"
#include "dense/case.h"

static tw_status visit(tw_board *board, const tw_family *family, tw_shape shape, const char *origin,
                       int position) {
    const char *groups[] = {origin, tw_half_of(position), NULL}, *only = board->settings->only;
    shape.precision = board->settings->precision;
    tw_text name = tw_shape_name(&shape);
    if (!tw_is_selected(only, name.text) && !tw_is_selected(only, groups[0]) &&
        !tw_is_selected(only, groups[1]))
        return TW_OK;
    bool is_solve = tw_shape_is_solve(&shape);
    if (is_solve && shape.m != shape.n)
        tw_record_skip(board, name.text, "it is not square");
    else if (is_solve && shape.precision == TW_SINGLE)
        tw_record_skip(board, name.text, "this suite solves to double accuracy");
    else
        return tw_run_case(board, family, &shape, groups);
    return TW_OK;
}

static tw_status visit_own(tw_board *board, const tw_family *family) {
    tw_status status = TW_OK;
    tw_shape shape;
    int position = 0;
    for (; family->listed[position] && status == TW_OK; position++) {
        status = tw_shape_parse(family->listed[position], family->routine, &shape);
        if (status == TW_OK)
            status = visit(board, family, shape, "listed", position);
    }
    uint64_t state = tw_mix(board->settings->seed);
    for (int i = 0; i < family->drawn_count && status == TW_OK; i++) {
        shape = (tw_shape){.routine = family->routine};
        family->draw(&state, &shape);
        status = visit(board, family, shape, "drawn", position + i);
    }
    return status;
}

/* A misspelt shape is refused before any time is spent on those ahead of it. */
static tw_status visit_given(tw_board *board, const tw_family *family) {
    const tw_settings *settings = board->settings;
    tw_status status = TW_OK;
    tw_shape shape;
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++)
        status = tw_shape_parse(settings->operands[i], family->routine, &shape);
    for (int i = 0; i < settings->operand_count && status == TW_OK; i++) {
        (void)tw_shape_parse(settings->operands[i], family->routine, &shape);
        if (settings->suites || family->holds(&shape))
            status = visit(board, family, shape, "given", i);
    }
    return status;
}

tw_status tw_run_family(tw_board *board, const tw_family *family) {
    return board->settings->operand_count ? visit_given(board, family) : visit_own(board, family);
}

int tw_draw_side(uint64_t *state, int least, int most) {
    return (int)(least * pow((most + 1.0) / least, tw_random_unit(state)));
}
