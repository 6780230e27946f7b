/* isl's functions, sets and syntax trees as C. */
#include "loops/model/terms.h"
#include "loops/rewrite/text/text.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

#include <limits.h>

typedef struct printer {
    tw_arena *arena;
    isl_ctx *isl;
    bool has_failed;
} printer;

static const struct {
    const char *symbol;
    tw_binding binding;
} INFIXES[] = {
    [isl_ast_expr_op_and] = {"&&", TW_BINDS_AND},
    [isl_ast_expr_op_and_then] = {"&&", TW_BINDS_AND},
    [isl_ast_expr_op_or] = {"||", TW_BINDS_OR},
    [isl_ast_expr_op_or_else] = {"||", TW_BINDS_OR},
    [isl_ast_expr_op_mul] = {"*", TW_BINDS_PRODUCT},
    [isl_ast_expr_op_div] = {"/", TW_BINDS_PRODUCT},
    [isl_ast_expr_op_pdiv_q] = {"/", TW_BINDS_PRODUCT},
    [isl_ast_expr_op_pdiv_r] = {"%", TW_BINDS_PRODUCT},
    [isl_ast_expr_op_zdiv_r] = {"%", TW_BINDS_PRODUCT},
    [isl_ast_expr_op_eq] = {"==", TW_BINDS_COMPARISON},
    [isl_ast_expr_op_le] = {"<=", TW_BINDS_COMPARISON},
    [isl_ast_expr_op_lt] = {"<", TW_BINDS_COMPARISON},
    [isl_ast_expr_op_ge] = {">=", TW_BINDS_COMPARISON},
    [isl_ast_expr_op_gt] = {">", TW_BINDS_COMPARISON},
};

static tw_term fail(printer *p) {
    p->has_failed = true;
    if (isl_ctx_last_error(p->isl) == isl_error_none)
        isl_ctx_set_error(p->isl, isl_error_unsupported);
    return tw_term_atom("0");
}

static const char *finish(printer *p, tw_term term, tw_binding least) {
    return p->has_failed ? "0" : tw_term_text(p->arena, term, least);
}

/* Takes the value. */
static int64_t integer_of(printer *p, isl_val *value) {
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, LONG_MAX) <= 0 &&
                isl_val_cmp_si(value, -LONG_MAX) >= 0;
    int64_t integer = fits ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    if (!fits)
        fail(p);
    return integer;
}

/* a b + c */
static int64_t multiply_add(printer *p, int64_t a, int64_t b, int64_t c) {
    int64_t result;
    if (!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result) &&
        result != INT64_MIN)
        return result;
    fail(p);
    return 0;
}

static tw_term name_term(printer *p, const char *name) {
    return name ? tw_term_atom(tw_arena_print(p->arena, "%s", name)) : fail(p);
}

static tw_term term_of(printer *p, isl_ast_expr *e);

static tw_term argument(printer *p, isl_ast_expr *e, int k) {
    isl_ast_expr *part = isl_ast_expr_op_get_arg(e, k);
    tw_term term = term_of(p, part);
    isl_ast_expr_free(part);
    return term;
}

static tw_term nested_calls(printer *p, const char *function, isl_ast_expr *e) {
    tw_term term = argument(p, e, 0);
    for (int k = 1; k < isl_ast_expr_op_get_n_arg(e); k++)
        term = tw_term_call(p->arena, function, term, argument(p, e, k));
    return term;
}

static bool is_number(isl_ast_expr *e, int position) {
    isl_ast_expr *part = isl_ast_expr_op_get_arg(e, position);
    bool is = isl_ast_expr_get_type(part) == isl_ast_expr_int;
    isl_ast_expr_free(part);
    return is;
}

static tw_term operation(printer *p, isl_ast_expr *e) {
    enum isl_ast_expr_op_type op = isl_ast_expr_op_get_type(e);
    if (op == isl_ast_expr_op_min || op == isl_ast_expr_op_max)
        return nested_calls(p, op == isl_ast_expr_op_min ? "tiled_min" : "tiled_max", e);
    if (op == isl_ast_expr_op_fdiv_q)
        return nested_calls(p, "tiled_floor", e);
    if (op == isl_ast_expr_op_cond || op == isl_ast_expr_op_select)
        return tw_term_choice(p->arena, argument(p, e, 0), argument(p, e, 1), argument(p, e, 2));
    if (op == isl_ast_expr_op_ge && !is_number(e, 1)) /* isl puts sizes before counters */
        return tw_term_infix(p->arena, argument(p, e, 1), "<=", TW_BINDS_COMPARISON,
                             argument(p, e, 0));
    if (op < 0 || (size_t)op >= sizeof INFIXES / sizeof *INFIXES || !INFIXES[op].symbol)
        return fail(p);
    return tw_term_infix(p->arena, argument(p, e, 0), INFIXES[op].symbol, INFIXES[op].binding,
                         argument(p, e, 1));
}

static void gather(printer *p, tw_sum *sum, int64_t factor, isl_ast_expr *e);

static void gather_operation(printer *p, tw_sum *sum, int64_t factor, isl_ast_expr *e) {
    enum isl_ast_expr_op_type op = isl_ast_expr_op_get_type(e);
    isl_ast_expr *first = isl_ast_expr_op_get_arg(e, 0);
    isl_ast_expr *last = isl_ast_expr_op_get_arg(e, isl_ast_expr_op_get_n_arg(e) - 1);
    if (op == isl_ast_expr_op_add || op == isl_ast_expr_op_sub) {
        gather(p, sum, factor, first);
        gather(p, sum, op == isl_ast_expr_op_add ? factor : -factor, last);
    } else if (op == isl_ast_expr_op_minus) {
        gather(p, sum, -factor, first);
    } else if (op == isl_ast_expr_op_mul && isl_ast_expr_get_type(first) == isl_ast_expr_int) {
        int64_t multiplier = integer_of(p, isl_ast_expr_int_get_val(first));
        gather(p, sum, multiply_add(p, factor, multiplier, 0), last);
    } else {
        tw_sum_add(p->arena, sum, factor, operation(p, e));
    }
    isl_ast_expr_free(first);
    isl_ast_expr_free(last);
}

static void gather(printer *p, tw_sum *sum, int64_t factor, isl_ast_expr *e) {
    enum isl_ast_expr_type type = isl_ast_expr_get_type(e);
    if (type == isl_ast_expr_op) {
        gather_operation(p, sum, factor, e);
    } else if (type == isl_ast_expr_int) {
        int64_t value = integer_of(p, isl_ast_expr_int_get_val(e));
        sum->constant = multiply_add(p, factor, value, sum->constant);
    } else {
        isl_id *id = isl_ast_expr_id_get_id(e);
        tw_sum_add(p->arena, sum, factor, name_term(p, isl_id_get_name(id)));
        isl_id_free(id);
    }
}

static tw_term term_of(printer *p, isl_ast_expr *e) {
    tw_sum sum = {0};
    gather(p, &sum, 1, e);
    return tw_sum_term(p->arena, &sum);
}

static const char *text_of(tw_arena *arena, isl_ast_expr *e, tw_binding least) {
    if (!e)
        return "0";
    printer p = {arena, isl_ast_expr_get_ctx(e), false};
    return finish(&p, term_of(&p, e), least);
}

const char *tw_c_of_ast(tw_arena *arena, isl_ast_expr *expression) {
    return text_of(arena, expression, TW_BINDS_SUM);
}

static isl_stat keep_piece(isl_set *where, isl_aff *value, void *piece) {
    isl_set_free(where);
    *(isl_aff **)piece = value;
    return isl_stat_ok;
}

static bool is_plain(isl_aff *aff) {
    isl_val *denominator = isl_aff_get_denominator_val(aff);
    bool is_whole = isl_val_is_one(denominator) == isl_bool_true;
    isl_val_free(denominator);
    return is_whole && isl_aff_dim(aff, isl_dim_div) == 0 &&
           isl_aff_involves_dims(aff, isl_dim_in, 0, isl_aff_dim(aff, isl_dim_in)) ==
               isl_bool_false;
}

static const char *text_of_plain(tw_arena *arena, isl_aff *aff) {
    printer p = {arena, isl_aff_get_ctx(aff), false};
    tw_sum sum = {.constant = integer_of(&p, isl_aff_get_constant_val(aff))};
    for (int k = isl_aff_dim(aff, isl_dim_param) - 1; k >= 0; k--) {
        int64_t factor = integer_of(&p, isl_aff_get_coefficient_val(aff, isl_dim_param, k));
        if (factor)
            tw_sum_add(arena, &sum, factor,
                       name_term(&p, isl_aff_get_dim_name(aff, isl_dim_param, k)));
    }
    return finish(&p, tw_sum_term(arena, &sum), TW_BINDS_SUM);
}

/* Null unless it is one sum of multiples of parameters. One that is nowhere defined may be 0. */
static const char *text_if_plain(tw_arena *arena, isl_pw_aff *function) {
    isl_size pieces = isl_pw_aff_n_piece(function);
    if (pieces != 1)
        return pieces < 1 ? "0" : NULL;
    isl_aff *aff = NULL;
    isl_pw_aff_foreach_piece(function, keep_piece, &aff);
    const char *text = is_plain(aff) ? text_of_plain(arena, aff) : NULL;
    isl_aff_free(aff);
    return text;
}

/* Takes the space, whose parameters come first. */
static isl_set *aligned(isl_set *context, isl_space *space) {
    return isl_set_align_params(isl_set_params(isl_set_copy(context)), space);
}

/* Takes the expression and the build. */
static const char *text_of_built(tw_arena *arena, isl_ast_build *build, isl_ast_expr *e,
                                 tw_binding least) {
    const char *text = text_of(arena, e, least);
    isl_ast_expr_free(e);
    isl_ast_build_free(build);
    return text;
}

const char *tw_c_of_function(tw_arena *arena, isl_pw_aff *function, isl_set *context) {
    const char *text = text_if_plain(arena, function);
    if (text)
        return text;
    context = aligned(context, isl_pw_aff_get_space(function));
    function = isl_pw_aff_project_domain_on_params(isl_pw_aff_copy(function));
    function = isl_pw_aff_coalesce(isl_pw_aff_gist_params(function, isl_set_copy(context)));
    if ((text = text_if_plain(arena, function))) {
        isl_set_free(context);
        isl_pw_aff_free(function);
        return text;
    }
    isl_ast_build *build = isl_ast_build_from_context(context);
    return text_of_built(arena, build, isl_ast_build_expr_from_pw_aff(build, function),
                         TW_BINDS_SUM);
}

const char *tw_c_of_set(tw_arena *arena, isl_set *parameters, isl_set *context) {
    context = aligned(context, isl_set_get_space(parameters));
    parameters = aligned(parameters, isl_set_get_space(context));
    isl_bool holds = isl_set_is_subset(context, parameters);
    if (holds != isl_bool_false) {
        isl_set_free(context);
        isl_set_free(parameters);
        return holds == isl_bool_true ? NULL : "0";
    }
    parameters = isl_set_coalesce(isl_set_gist(parameters, isl_set_copy(context)));
    isl_ast_build *build = isl_ast_build_from_context(context);
    return text_of_built(arena, build, isl_ast_build_expr_from_set(build, parameters),
                         TW_BINDS_AND);
}
