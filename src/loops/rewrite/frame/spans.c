#include "loops/rewrite/frame/spans.h"

#include "base/arithmetic.h"
#include "loops/model/print.h"
#include "loops/rewrite/frame/offsets.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>

#include <string.h>

/* How many elements a span may pass the last that is touched, as at the corners of a stencil. */
enum { SLACK = 8 };

/* Whether the subscripts from `first` up to `end` each stand alone in brackets, after no cast. */
static bool are_plain(tw_code spelling, int first, int end) {
    for (int k = 1; k + 1 < spelling.count; k++) {
        const tw_piece *piece = &spelling.pieces[k];
        if (piece->kind == TW_PIECE_TEXT || piece->number < first || piece->number >= end)
            continue;
        const char *before = piece[-1].kind == TW_PIECE_TEXT ? strrchr(piece[-1].text, '[') : NULL;
        if (!before || before[1] || (before > piece[-1].text && before[-1] == ')') ||
            piece[1].kind != TW_PIECE_TEXT || *piece[1].text != ']')
            return false;
    }
    return true;
}

static void add_reference(tw_shape *shape, const tw_script *script, const tw_reference *r) {
    int first = script->variables[r->variable].start_count > 1;
    if (!shape->model) {
        *shape = (tw_shape){
            .variable = r->variable, .model = r, .first_byte = r->offset, .end_byte = r->offset};
        for (int d = first; d < r->rank; d++)
            shape->row_levels += r->subscripts[d].spacing != TW_STRIDED;
    }
    shape->first_byte = tw_min(shape->first_byte, r->offset);
    shape->end_byte = tw_max(shape->end_byte, r->offset + r->bytes);
    shape->is_uncertain |= r->uncertain;
    shape->has_odd_table |=
        !are_plain(script->references[r->number].spelling, first, first + shape->row_levels);
}

tw_shape *tw_find_shapes(tw_arena *arena, const tw_script *script) {
    const tw_nest *nest = &script->nest;
    tw_shape *shapes = TW_NEW(arena, tw_shape, nest->variable_count);
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++)
            add_reference(&shapes[statement->references[r].variable], script,
                          &statement->references[r]);
    }
    return shapes;
}

typedef struct search {
    isl_pw_aff *exact, *found;
} search;

static isl_stat try_piece(isl_set *where, isl_aff *piece, void *context) {
    search *s = context;
    isl_set_free(where);
    isl_pw_aff *candidate = isl_pw_aff_from_aff(piece);
    isl_set *gaps =
        isl_set_from_pw_aff(isl_pw_aff_sub(isl_pw_aff_copy(candidate), isl_pw_aff_copy(s->exact)));
    isl_set *small = isl_set_lower_bound_si(isl_set_copy(gaps), isl_dim_set, 0, 0);
    small = isl_set_upper_bound_si(small, isl_dim_set, 0, SLACK);
    if (isl_set_is_subset(gaps, small) == isl_bool_true) {
        isl_pw_aff_free(s->found);
        s->found = isl_pw_aff_copy(candidate);
    }
    isl_set_free(gaps);
    isl_set_free(small);
    isl_pw_aff_free(candidate);
    return isl_stat_ok;
}

/* The greatest or least value of a subscript; or, if that has cases, one of them that is never much
 * further out. */
static isl_pw_aff *extreme(isl_set *cells, int dimension, bool is_greatest) {
    isl_set *values = isl_set_copy(cells);
    values = isl_set_project_out(values, isl_dim_set, dimension + 1,
                                 isl_set_dim(cells, isl_dim_set) - dimension - 1);
    values = isl_set_project_out(values, isl_dim_set, 0, dimension);
    values = isl_set_coalesce(is_greatest ? values : isl_set_neg(values));
    search s = {isl_pw_aff_coalesce(isl_set_dim_max(values, 0)), NULL};
    if (isl_pw_aff_n_piece(s.exact) > 1)
        isl_pw_aff_foreach_piece(s.exact, try_piece, &s);
    if (s.found) {
        isl_pw_aff_free(s.exact);
        s.exact = s.found;
    }
    return is_greatest ? s.exact : isl_pw_aff_neg(s.exact);
}

/* Takes the function. */
static tw_term term_of(const tw_checks *c, isl_pw_aff *function, isl_set *known) {
    const char *text = tw_c_of_function(c->arena, function, known);
    isl_pw_aff_free(function);
    return (tw_term){text, strpbrk(text, " -") ? TW_BINDS_SUM : TW_BINDS_ATOM};
}

static tw_term product(const tw_checks *c, tw_term stride, tw_term count) {
    if (!strcmp(count.text, "0") || !strcmp(count.text, "1"))
        return *count.text == '0' ? count : stride;
    return tw_term_infix(c->arena, stride, "*", TW_BINDS_PRODUCT, count);
}

/* What a subscript adds to one end of a span, where its stride may be of either sign. */
static tw_term either_way(const tw_checks *c, isl_set *cells, int dimension, tw_term stride,
                          bool is_end, isl_set *known) {
    tw_term part = product(c, stride, term_of(c, extreme(cells, dimension, is_end), known));
    tw_term other = product(c, stride, term_of(c, extreme(cells, dimension, !is_end), known));
    return tw_term_call(c->arena, is_end ? "tiled_max" : "tiled_min", part, other);
}

/* Takes the function, which counts strides. */
static void add_strides(const tw_checks *c, tw_sum *sum, tw_term stride, isl_pw_aff *function,
                        isl_set *known) {
    tw_term count = term_of(c, function, known);
    if (!strcmp(count.text, "-1"))
        tw_sum_add(c->arena, sum, -1, stride);
    else if (strcmp(count.text, "0") != 0)
        tw_sum_add(c->arena, sum, 1, product(c, stride, count));
}

/* The bytes from a row's start to the first that `cells` touch, or to just after the last. */
static const char *edge(const tw_checks *c, const tw_shape *shape, isl_set *cells, bool is_end,
                        isl_set *known) {
    isl_ctx *isl = c->region->isl;
    int rank = isl_set_dim(cells, isl_dim_set);
    const tw_subscript *subscripts = shape->model->subscripts + shape->model->rank - rank;
    tw_offset offset = {
        .bytes = isl_pw_aff_val_on_domain(
            isl_set_universe(isl_set_get_space(known)),
            isl_val_int_from_si(isl, is_end ? shape->end_byte : shape->first_byte))};
    tw_sum sum = {0};
    for (int d = 0; d < rank; d++) {
        const tw_expr *stride = subscripts[d].stride;
        if (stride->op == TW_NUMBER) {
            isl_pw_aff *part = extreme(cells, d, is_end == (stride->value > 0));
            part = isl_pw_aff_scale_val(part, isl_val_int_from_si(isl, stride->value));
            offset.bytes = isl_pw_aff_add(offset.bytes, part);
        } else if (tw_least_value(c, stride) >= 0) {
            offset.strides[offset.rank] = stride;
            offset.counts[offset.rank++] = extreme(cells, d, is_end);
        } else {
            tw_term step = tw_term_of_expr(c->arena, stride, c->copies);
            tw_sum_add(c->arena, &sum, 1, either_way(c, cells, d, step, is_end, known));
        }
    }
    tw_carry(c, &offset);
    for (int d = 0; d < offset.rank; d++)
        add_strides(c, &sum, tw_term_of_expr(c->arena, offset.strides[d], c->copies),
                    offset.counts[d], known);
    const char *rest = term_of(c, offset.bytes, known).text;
    const char *varying = tw_sum_term(c->arena, &sum).text;
    if (!sum.count || !strcmp(rest, "0"))
        return sum.count ? varying : rest;
    return tw_arena_print(c->arena, "%s %c %s", varying, *rest == '-' ? '-' : '+',
                          rest + (*rest == '-'));
}

/* `cells` have only strided subscripts. `condition` becomes that on which there are any. */
static const char *span_at(const tw_checks *c, const tw_shape *shape, const char *start,
                           isl_set *cells, isl_set *known, const char **condition) {
    isl_set *touches = isl_set_params(isl_set_copy(cells));
    *condition = tw_c_of_set(c->arena, touches, known);
    touches = isl_set_coalesce(isl_set_intersect(touches, isl_set_copy(known)));
    const char *span = tw_arena_print(
        c->arena, "%s(%s, %s, %s)",
        c->region->is_written[shape->variable] ? "TILED_WRITES" : "TILED_READS", start,
        edge(c, shape, cells, false, touches), edge(c, shape, cells, true, touches));
    isl_set_free(touches);
    return span;
}

/* Without the subscript that chooses the start. Null if there are none. */
static isl_set *cells_of(const tw_checks *c, const tw_shape *shape, int start) {
    isl_set *cells = isl_set_copy(c->region->touched[shape->variable]);
    if (c->region->script->variables[shape->variable].start_count > 1)
        cells =
            isl_set_project_out(isl_set_fix_si(cells, isl_dim_set, 0, start), isl_dim_set, 0, 1);
    cells = isl_set_coalesce(isl_set_intersect_params(cells, isl_set_copy(c->known)));
    return isl_set_is_empty(cells) == isl_bool_false ? cells : isl_set_free(cells);
}

static const char *start_text(const tw_checks *c, const tw_shape *shape, int start) {
    return c->region->script->variables[shape->variable].starts[start];
}

const char *tw_span_of(tw_checks *c, const tw_shape *shape, int start) {
    isl_set *cells = cells_of(c, shape, start);
    if (!cells)
        return NULL;
    const char *condition;
    const char *text = start_text(c, shape, start);
    const char *span = span_at(c, shape, text, cells, c->known, &condition);
    span = shape->is_uncertain ? tw_unless_null(c, text, span) : span;
    isl_set_free(cells);
    return condition ? tw_arena_print(c->arena, "TILED_IF(%s, %s)", condition, span) : span;
}

typedef struct lister {
    tw_checks *checks;
    tw_writer *writer;
    const tw_shape *shape;
    const tw_names *names;
} lister;

/* Takes the set, and makes its first dimension a parameter. */
static isl_set *with_counter(isl_set *set, const char *counter) {
    set = isl_set_set_dim_name(set, isl_dim_set, 0, counter);
    return isl_set_move_dims(set, isl_dim_param, isl_set_dim(set, isl_dim_param), isl_dim_set, 0,
                             1);
}

/* Writes a loop over the first subscript, and returns what is known inside it. */
static isl_set *open_loop(lister *l, const char *counter, isl_set *cells, isl_set *known) {
    isl_pw_aff *first = extreme(cells, 0, false), *last = extreme(cells, 0, true);
    tw_write(l->writer, "for (long long %s = %s; %s <= %s; %s++)", counter,
             tw_c_of_function(l->checks->arena, first, known), counter,
             tw_c_of_function(l->checks->arena, last, known), counter);
    l->writer->depth++;
    isl_set *line = isl_set_add_dims(isl_set_from_params(isl_set_copy(known)), isl_dim_set, 1);
    isl_pw_aff *value = isl_pw_aff_var_on_domain(
        isl_local_space_from_space(isl_set_get_space(line)), isl_dim_set, 0);
    first = isl_pw_aff_insert_domain(first, isl_set_get_space(line));
    last = isl_pw_aff_insert_domain(last, isl_set_get_space(line));
    line = isl_set_intersect(line, isl_pw_aff_ge_set(isl_pw_aff_copy(value), first));
    line = isl_set_intersect(line, isl_pw_aff_le_set(value, last));
    return isl_set_coalesce(isl_set_params(with_counter(line, counter)));
}

static void write_condition(lister *l, const char *condition) {
    if (condition) {
        tw_write(l->writer, "if (%s)", condition);
        l->writer->depth++;
    }
}

/* Takes both sets. */
static void list_from(lister *l, int levels, const char *row, isl_set *cells, isl_set *known) {
    tw_checks *c = l->checks;
    if (levels) {
        isl_set *touches = isl_set_params(isl_set_copy(cells));
        write_condition(l, tw_c_of_set(c->arena, touches, known));
        known = isl_set_coalesce(isl_set_intersect(known, touches));
        const char *counter = tw_take_name(c->arena, &l->names, levels > 1 ? "plane" : "row");
        isl_set *inside = open_loop(l, counter, cells, known);
        list_from(l, levels - 1, tw_arena_print(c->arena, "%s[%s]", row, counter),
                  with_counter(cells, counter), inside);
    } else {
        const char *condition, *span = span_at(c, l->shape, row, cells, known, &condition);
        write_condition(l, condition);
        tw_write(l->writer, "tiled_add(&%s, %s);", c->rows, span);
        isl_set_free(cells);
    }
    isl_set_free(known);
}

void tw_list_rows(tw_checks *c, tw_writer *writer, const tw_shape *shape, int start) {
    isl_set *cells = cells_of(c, shape, start);
    if (!cells)
        return;
    const char *table = start_text(c, shape, start);
    if (strpbrk(table, " *&("))
        table = tw_arena_print(c->arena, "(%s)", table);
    int depth = writer->depth;
    list_from(&(lister){c, writer, shape, c->names}, shape->row_levels, table, cells,
              isl_set_copy(c->known));
    writer->depth = depth;
}
