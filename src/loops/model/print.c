#include "loops/model/print.h"

#include <inttypes.h>

/* From the loosest. What binds more loosely than its place asks for gets brackets. */
typedef enum level { CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, FACTOR } level;

typedef struct printer {
    tw_arena *arena;
    const char *const *sizes, *const *counters;
} printer;

typedef struct printed {
    const char *text;
    level level;
} printed;

static printed print(const printer *p, const tw_expr *e);
static printed print_condition(const printer *p, const tw_expr *e, bool outcome);

static const char *fitted(const printer *p, printed part, level needed) {
    return part.level < needed ? tw_arena_print(p->arena, "(%s)", part.text) : part.text;
}

static const char *operand(const printer *p, const tw_expr *e, level needed) {
    return fitted(p, print(p, e), needed);
}

static printed infix(const printer *p, const tw_expr *e, const char *sign, level own) {
    level left = own == COMPARISON ? SUM : own;
    return (printed){tw_arena_print(p->arena, "%s %s %s", operand(p, e->a, left), sign,
                                    operand(p, e->b, own + 1)),
                     own};
}

static const char *call(const printer *p, const char *name, const tw_expr *e) {
    return tw_arena_print(p->arena, "%s(%s, %s)", name, operand(p, e->a, SUM),
                          operand(p, e->b, SUM));
}

/* Compilers warn of && within || without brackets. */
static printed print_junction(const printer *p, const tw_expr *e, bool outcome) {
    level own = (e->op == TW_AND) == outcome ? BOTH : EITHER;
    printed a = print_condition(p, e->a, outcome), b = print_condition(p, e->b, outcome);
    return (printed){
        tw_arena_print(p->arena, "%s %s %s", fitted(p, a, a.level == own ? own : COMPARISON),
                       own == BOTH ? "&&" : "||", fitted(p, b, b.level == own ? own : COMPARISON)),
        own};
}

static printed print_condition(const printer *p, const tw_expr *e, bool outcome) {
    switch (e->op) {
    case TW_LESS:
        return infix(p, e, outcome ? "<" : ">=", COMPARISON);
    case TW_EQUAL:
        return infix(p, e, outcome ? "==" : "!=", COMPARISON);
    case TW_NOT:
        return print_condition(p, e->a, !outcome);
    case TW_AND:
    case TW_OR:
        return print_junction(p, e, outcome);
    default:
        return (printed){
            tw_arena_print(p->arena, "%s %s 0", operand(p, e, SUM), outcome ? "!=" : "=="),
            COMPARISON};
    }
}

static printed print_number(const printer *p, int64_t number) {
    if (number == INT64_MIN)
        return (printed){"-9223372036854775807 - 1", SUM};
    return (printed){tw_arena_print(p->arena, "%" PRId64, number), number < 0 ? PRODUCT : FACTOR};
}

static printed print_product(const printer *p, const tw_expr *e) {
    if (e->a->op == TW_NUMBER && e->a->value == -1)
        return (printed){tw_arena_print(p->arena, "-%s", operand(p, e->b, FACTOR)), PRODUCT};
    return infix(p, e, "*", PRODUCT);
}

static printed print(const printer *p, const tw_expr *e) {
    switch (e->op) {
    case TW_NUMBER:
        return print_number(p, e->value);
    case TW_SIZE:
        return (printed){p->sizes[e->value], FACTOR};
    case TW_COUNTER:
        return (printed){p->counters ? p->counters[e->value] : "?", FACTOR};
    case TW_THREAD:
        return (printed){"TILED_THREAD", FACTOR};
    case TW_ADD:
    case TW_SUBTRACT:
        return infix(p, e, e->op == TW_ADD ? "+" : "-", SUM);
    case TW_MULTIPLY:
        return print_product(p, e);
    case TW_DIVIDE:
    case TW_REMAINDER:
        return infix(p, e, e->op == TW_DIVIDE ? "/" : "%", PRODUCT);
    case TW_FLOOR_DIVIDE:
        return (printed){call(p, "tiled_floor", e), FACTOR};
    case TW_MODULO:
        return (printed){tw_arena_print(p->arena, "%s - %s * %s", operand(p, e->a, SUM),
                                        operand(p, e->b, PRODUCT), call(p, "tiled_floor", e)),
                         SUM};
    case TW_MIN:
    case TW_MAX:
        return (printed){call(p, e->op == TW_MIN ? "tiled_min" : "tiled_max", e), FACTOR};
    case TW_SELECT:
        return (printed){tw_arena_print(p->arena, "%s ? %s : %s",
                                        print_condition(p, e->a, true).text, operand(p, e->b, SUM),
                                        operand(p, e->c, SUM)),
                         CHOICE};
    default:
        return print_condition(p, e, true);
    }
}

const char *tw_c_of_expr(tw_arena *arena, const tw_expr *e, const char *const *size_names) {
    return operand(&(printer){arena, size_names, NULL}, e, BOTH);
}

const char *tw_c_of_term(tw_arena *arena, const tw_expr *e, const char *const *size_names,
                         const char *const *counter_names) {
    return operand(&(printer){arena, size_names, counter_names}, e, SUM);
}

const char *tw_c_of_factor(tw_arena *arena, const tw_expr *e, const char *const *size_names) {
    return operand(&(printer){arena, size_names, NULL}, e, FACTOR);
}
