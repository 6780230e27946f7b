/* Calls: of the mathematical library, of functions that can be inlined, and of unknown ones. */
#include "loops/front/script/exact.h"

#include <fnmatch.h>
#include <string.h>

enum { DEEPEST_INLINING = 8, PURITY_STEPS = 5000 };

/* Each may also end in f or l. */
static const char mathematical[] =
    " abs labs llabs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc "
    "exp"
    " exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp lgamma llrint"
    " llround log log10 log1p log2 logb lrint lround nearbyint nextafter pow powi remainder rint"
    " round scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn cabs cacos carg casin catan ccos"
    " ccosh cexp cimag clog conj cpow cproj creal csin csinh csqrt ctan ctanh isnan isinf"
    " isinf_sign isfinite isnormal signbit fpclassify isgreater isgreaterequal isless islessequal"
    " tolower toupper popcount clz ctz bswap16 bswap32 bswap64 ";
static const char quick[] = " fabs fmin fmax fma fdim copysign floor ceil trunc rint nearbyint ";
static const char without_flops[] = " huge_val inf nan creal cimag conj complex ";

const char *call_name(const syntax *call) {
    static const char *const prefixes[] = {"__builtin_", "__tg_"};
    const char *name = call->function ? call->function->name : "";
    for (int k = 0; k < 2; k++)
        if (!strncmp(name, prefixes[k], strlen(prefixes[k])))
            return name + strlen(prefixes[k]);
    return name;
}

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    bool has_suffix = length > 1 && strchr("fl", name[length - 1]);
    for (const char *word = list + 1; *word; word += strcspn(word, " ") + 1) {
        size_t own = strcspn(word, " ");
        if ((own == length || own + has_suffix == length) && !strncmp(word, name, own))
            return true;
    }
    return false;
}

static bool takes_pointers(const syntax *call) {
    for (int k = 0; k < call->count; k++)
        if (call->parts[k]->type->element &&
            syntax_without_casts(call->parts[k])->kind != SYNTAX_CONSTANT)
            return true;
    return false;
}

static bool is_intrinsic(const char *name) { return !fnmatch("_mm*_*", name, 0); }

bool call_is_mathematical(const syntax *call) {
    const char *name = call_name(call);
    return call->function && !call->function->body && !takes_pointers(call) &&
           (call->function->is_declared_pure || is_listed(mathematical, name) ||
            is_listed(without_flops, name) || is_intrinsic(name) || !strncmp(name, "ia32_", 5));
}

bool call_takes_lanes(const c_file *file, const syntax *call) {
    const char *name = call_name(call);
    return is_listed(quick, name) || is_listed(without_flops, name) ||
           is_listed(" abs labs llabs expect ", name) ||
           (file->ignores_errno && is_listed(" sqrt ", name));
}

/* A function that is only declared pure may read what the nest writes. */
static bool reads_unseen(const syntax *e, void *unused) {
    const c_function *callee = e->kind == SYNTAX_CALL ? e->function : NULL;
    if (callee && callee->body)
        return syntax_any(callee->body, reads_unseen, unused);
    return callee && callee->is_declared_pure && !callee->is_declared_const &&
           !is_listed(mathematical, call_name(e)) && !is_listed(without_flops, call_name(e));
}

static bool has_effects(const syntax *e, void *steps) {
    if (++*(int *)steps > PURITY_STEPS || e->kind == SYNTAX_OPAQUE || e->kind == SYNTAX_DEREFERENCE)
        return true;
    if (e->kind == SYNTAX_VARIABLE)
        return e->type->kind == TYPE_POINTER || (e->variable->is_static && !e->type->is_const);
    if (e->kind != SYNTAX_CALL || call_is_mathematical(e))
        return false;
    *(int *)steps += 100; /* recursion soon runs out */
    return !e->function || !e->function->body || syntax_any(e->function->body, has_effects, steps);
}

static bool is_goto(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_GOTO;
}

/* Null if nothing stands in the way. */
static const char *obstacle_to_inlining(const reader *r, const syntax *call) {
    const c_function *callee = call->function;
    if (!callee->body)
        return "whose effects are unknown";
    if (callee->body->height && !(r->nest && takes_pointers(call))) /* short ones are unrolled */
        return "which has loops of its own";
    if (callee->parameter_count != call->count || syntax_any(callee->body, is_goto, NULL))
        return "which is too involved to follow";
    if (callee->is_running || callee == r->function || r->call_depth == DEEPEST_INLINING)
        return "which calls itself or too many others";
    return r->work > (r->call ? r->work_limit : FUNCTION_WORK + NEST_WORK)
               ? "which is too long to follow"
               : NULL;
}

static void pass_argument(reader *r, c_variable *parameter, value argument) {
    const address *at = memory_variable(r, parameter);
    at->block->is_transient = true;
    at->block->scope_depth = r->depth;
    memory_store(r, at, parameter->type, parameter->name, argument);
}

static value run_inline(reader *r, const syntax *call, const value *arguments) {
    c_function *callee = call->function;
    const syntax *outer_call = r->call;
    landings outer = r->landings;
    if (!outer_call) {
        r->call = call;
        r->work_limit = r->nest ? r->work_limit : r->work + INLINING_WORK;
    }
    r->call_depth++;
    callee->is_running = true;
    for (int k = 0; k < call->count; k++)
        pass_argument(r, callee->parameters[k], arguments[k]);
    for (int k = 0; k < call->count; k++)
        type_fix_lengths(r, callee->parameters[k]->type);
    landing back = landing_begin(r);
    if (!callee->result) {
        callee->result = TW_NEW(r->arena, c_variable, 1);
        *callee->result = (c_variable){.name = callee->name, .type = call->type};
    }
    pass_argument(r, callee->result, value_data(NULL));
    back.result = memory_slot(r, memory_variable(r, callee->result), call->type, callee->name);
    r->landings = (landings){.on_return = &back};
    execute(r, callee->body);
    landing_end(r, &back);
    r->landings = outer;
    callee->is_running = false;
    r->call_depth--;
    r->call = outer_call;
    return back.result ? slot_value(r, back.result) : value_data(NULL);
}

static void count_intrinsic(reader *r, const syntax *call, const char *name) {
    static const char *const arithmetic[] = {"_mm*_add*",  "_mm*_sub_*",  "_mm*_mul_*",
                                             "_mm*_div_*", "_mm*_sqrt_*", "_mm*_hadd_*"};
    bool is_fused = !fnmatch("_mm*_f*m[as][du][db]*", name, 0);
    int flops = 2 * is_fused;
    for (size_t k = 0; k < sizeof arithmetic / sizeof *arithmetic && !flops; k++)
        flops = !fnmatch(arithmetic[k], name, 0);
    flops *= fnmatch("*_s[sd]", name, 0) ? call->type->lanes : 1;
    draft_flops(r, call->type, flops);
    draft_slow_flops(r, strstr(name, "_div_") ? flops : 0, strstr(name, "_sqrt_") ? flops : 0);
}

static void count_call(reader *r, const c_type *type, const char *name) {
    draft_flops(r, type, is_listed(" fma ", name) ? 2 : 1);
    draft_slow_flops(r, 0, type->kind == TYPE_REAL && !is_listed(quick, name));
}

/* The few functions that bounds and subscripts are made with. */
static value whole_result(reader *r, const syntax *call, const value *arguments) {
    const char *name = call->function->body ? "" : call_name(call);
    if (call->count == 1 && is_listed(" abs labs llabs fabs ", name))
        return value_apply(r, TW_MAX, arguments[0],
                           value_apply(r, TW_SUBTRACT, value_number(r, 0), arguments[0]));
    if (call->count == 1 && is_listed(" floor ceil ", name))
        return value_rounded(r, arguments[0], TW_FLOOR_DIVIDE, *name == 'f' ? 1 : -1);
    if (call->count == 2 && is_listed(" fmin fmax ", name))
        return value_apply(r, name[2] == 'i' ? TW_MIN : TW_MAX, arguments[0], arguments[1]);
    if (call->count == 2 && is_listed(" pow ", name) &&
        value_equal(arguments[0], value_number(r, 2)) && arguments[1].kind == VALUE_INTEGER &&
        call->parts[1]->kind == SYNTAX_CAST && expr_sign(arguments[1].number) > 0)
        return power_of_two(r, call, arguments[1].number);
    return value_data(NULL);
}

static value call_pure(reader *r, const syntax *call, const value *arguments) {
    const char *name = call_name(call);
    if (is_intrinsic(name))
        count_intrinsic(r, call, name);
    else if (!is_listed(without_flops, name) && strncmp(name, "ia32_", 5) != 0)
        count_call(r, call->type, name);
    if (call->function->body)
        draft_note(r, tw_arena_print(r->arena, "A call of %s counts as one operation.", name));
    value whole = whole_result(r, call, arguments);
    if (whole.kind == VALUE_INTEGER)
        return whole;
    return size_if_invariant(r, call,
                             value_data(tw_arena_print(r->arena, "comes from a call of %s", name)));
}

/* An intrinsic that loads or stores a whole vector, or one number. */
static bool moves_vector(reader *r, const syntax *call, const value *arguments) {
    const char *name = call_name(call);
    bool stores = call->count == 2 &&
                  (!fnmatch("_mm*_store*_*", name, 0) || !fnmatch("_mm*_stream_*", name, 0));
    bool loads = call->count == 1 &&
                 (!fnmatch("_mm*_load*_*", name, 0) || !fnmatch("_mm*_broadcast_s?", name, 0));
    if (!stores && !loads)
        return false;
    const c_type *type = stores ? call->parts[1]->type : call->type;
    if ((!fnmatch("*_s[sd]", name, 0) || !fnmatch("*_load1_*", name, 0)) &&
        call->parts[0]->type->element)
        type = call->parts[0]->type->element;
    const address *at = address_of_pointer(r, arguments[0]);
    access *move = draft_access(r, syntax_without_casts(call->parts[0]), at, type);
    if (move) {
        move->reference.reads = loads;
        move->reference.writes = stores;
    }
    if (stores)
        memory_clobber(r, at->block);
    return true;
}

/* modf, frexp, remquo and sincos, which give results through their pointers. */
static bool stores_results(reader *r, const syntax *call, const value *arguments) {
    if (!is_listed(" modf frexp remquo sincos ", call_name(call)))
        return false;
    for (int k = 1; k < call->count; k++) {
        const syntax *pointer = syntax_without_casts(call->parts[k]);
        const c_type *type = call->parts[k]->type->element;
        if (!type)
            continue;
        const syntax *target = pointer->kind == SYNTAX_ADDRESS ? pointer->parts[0] : pointer;
        const address *at = address_of_pointer(r, arguments[k]);
        access *write = draft_access(r, target, at, type);
        if (write)
            write->reference.writes = true;
        memory_store(r, at, type, text_of(r, target), value_data(NULL));
    }
    if (call->count)
        count_call(r, call->parts[0]->type, call_name(call));
    return true;
}

static bool call_builtin(reader *r, const syntax *call, const value *arguments, value *result) {
    const char *name = call_name(call);
    if (r->exact && is_listed(" omp_get_thread_num omp_get_num_threads omp_get_max_threads ", name))
        draft_refuse(r, call, "it calls %s, so its work depends on the threads", name);
    if (r->exact && !strcmp(name, "__assert_fail"))
        claim_unreached(r, call, value_number(r, 1), true);
    if (is_listed(" expect assume_aligned ", name) && call->count) {
        *result = arguments[0];
    } else if (!strcmp(name, "omp_get_thread_num")) {
        *result = value_integer(tw_expr_leaf(r->arena, TW_THREAD, 0));
    } else if (is_listed(" omp_get_num_threads omp_get_max_threads ", name)) {
        *result = value_integer(sizes_thread_count(r, "omp_get_num_threads()"));
    } else {
        return is_listed(" __assert_fail prefetch assume unreachable ", name) ||
               moves_vector(r, call, arguments) || stores_results(r, call, arguments);
    }
    return true;
}

static bool is_constant_target(const syntax *call, int argument) {
    const c_type *pointee = call->parts[argument]->type->element;
    return pointee && pointee->is_const;
}

static value call_unknown(reader *r, const syntax *call, const value *arguments) {
    for (int k = 0; k < call->count; k++)
        if (arguments[k].kind == VALUE_POINTER && !is_constant_target(call, k))
            memory_expose(r, arguments[k].address->block);
    for (int k = 0; call->function && call->function->body && k < r->variable_count; k++)
        if (r->variables[k]->is_static && r->variables[k]->assignments > 1)
            memory_expose(r, r->variables[k]->block);
    return value_data(tw_arena_print(r->arena, "comes from a call of %s",
                                     call->function ? call->function->name : "a function"));
}

value evaluate_call(reader *r, const syntax *call) {
    value *arguments = TW_NEW(r->arena, value, call->count), result = value_data(NULL);
    for (int k = 0; k < call->count; k++)
        arguments[k] = evaluate(r, call->parts[k]);
    if (!call->function) {
        draft_refuse(r, call, "it calls a function through a pointer");
        return call_unknown(r, call, arguments);
    }
    if (!call->function->body && call_builtin(r, call, arguments, &result))
        return result;
    const char *obstacle = obstacle_to_inlining(r, call);
    if (!obstacle)
        return run_inline(r, call, arguments);
    int steps = 0;
    bool is_pure = !takes_pointers(call) && !has_effects(call, &steps);
    r->work += steps / 16;
    is_pure = is_pure && !(r->exact && reads_unseen(call, NULL));
    if (is_pure)
        return call_pure(r, call, arguments);
    if (r->call)
        draft_refuse(r, call, "through %s it calls %s, %s", call_name(r->call),
                     call->function->name, obstacle);
    draft_refuse(r, call, "it calls %s, %s", call->function->name, obstacle);
    return call_unknown(r, call, arguments);
}
