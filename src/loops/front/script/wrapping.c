/* The reader's integers have no limits. That is exact for signed ones, whose overflow C leaves
 * undefined, until they are narrowed. An unsigned one is only known up to a multiple of its
 * modulus, which is enough for sums, products and variables. Any other use claims its range. */
#include "loops/front/script/exact.h"

/* Sizes and counters stay small enough for 64 bits unless a factor such as a hash's scales them. */
enum { LARGEST_PLAIN_FACTOR = 1 << 24 };

static const char wraps[] = "may wrap around";

static bool is_taken_as_data(const reader *r, const syntax *e) {
    const approach *known = r->exact->approach;
    for (int k = 0; k < known->wrapping_count; k++)
        if (known->wrapping[k] == e)
            return true;
    return false;
}

static bool has_large_factor(const tw_expr *e) {
    if (e && e->op == TW_MULTIPLY && e->a->op == TW_NUMBER)
        return e->a->value > LARGEST_PLAIN_FACTOR || e->a->value < -LARGEST_PLAIN_FACTOR ||
               has_large_factor(e->b);
    return e && (has_large_factor(e->a) || has_large_factor(e->b) || has_large_factor(e->c));
}

static void claim_within(reader *r, const syntax *e, const tw_expr *number, int64_t low,
                         int64_t high) {
    if (r->exact->mutes)
        return;
    if (low > INT64_MIN)
        claim_at_least(r, e, number, low, NULL);
    if (high < INT64_MAX)
        claim_at_least(r, e, expr_times(r->arena, number, -1), -high, NULL);
}

static int64_t largest(const c_type *type) {
    return type->bytes >= 8 ? INT64_MAX
                            : (INT64_C(1) << (8 * type->bytes - !type->is_unsigned)) - 1;
}

static void claim_fit(reader *r, const syntax *e, const c_type *type, const tw_expr *number) {
    claim_within(r, e, number, type->is_unsigned ? 0 : -largest(type) - 1, largest(type));
}

static bool may_not_fit(const c_type *from, const c_type *to) {
    return from->kind == TYPE_INTEGER &&
           (from->bytes > to->bytes || (from->is_unsigned && from->bytes == to->bytes));
}

static bool keeps_residues(c_operator op) {
    return op <= OP_MULTIPLY || op == OP_SHIFT_LEFT || (op >= OP_BIT_AND && op <= OP_BIT_XOR) ||
           op == OP_COMPLEMENT;
}

/* Whether what uses an unsigned value is right if that is off by a multiple of its modulus. */
static bool takes_residue(const syntax *consumer, const syntax *e) {
    if (!consumer || consumer->count < 1 || consumer->kind == SYNTAX_LOOP)
        return false;
    bool is_second = consumer->count > 1 && consumer->parts[1] == e;
    if (consumer->parts[0] != e && !is_second)
        return false;
    if (consumer->op == OP_COMMA)
        return true;
    bool is_operator = consumer->kind == SYNTAX_BINARY || consumer->kind == SYNTAX_UNARY ||
                       consumer->kind == SYNTAX_ASSIGN || consumer->kind == SYNTAX_DECLARE;
    return is_operator && keeps_residues(consumer->op) &&
           !(consumer->op == OP_SHIFT_LEFT && is_second) && consumer->type->is_unsigned &&
           !consumer->type->is_boolean && consumer->type->bytes <= e->type->bytes;
}

static bool is_all_ones(const syntax *e) {
    const syntax *bare = syntax_without_casts(e);
    if (bare->kind == SYNTAX_NUMBER)
        return bare->number == (e->type->bytes == 4 ? (int64_t)UINT32_MAX : -1);
    return bare->kind == SYNTAX_UNARY && bare->parts[0]->kind == SYNTAX_NUMBER &&
           (!bare->type->is_unsigned || bare->type->bytes == e->type->bytes) &&
           bare->parts[0]->number == (bare->op == OP_SUBTRACT     ? 1
                                      : bare->op == OP_COMPLEMENT ? 0
                                                                  : -1);
}

/* i != (size_t)-1, which the reader takes as a test against -1. */
static bool tests_for_wrap(const syntax *e) {
    return e && e->kind == SYNTAX_BINARY &&
           (e->op == OP_LESS || e->op == OP_EQUAL || e->op == OP_UNEQUAL) &&
           e->parts[1]->type->is_unsigned && is_all_ones(e->parts[1]);
}

static value check_unsigned(reader *r, const syntax *e, const syntax *consumer, value v) {
    if (v.number->op == TW_NUMBER && e->type->bytes < 8)
        v = value_number(r, v.number->value & largest(e->type));
    if (e == r->exact->statement || takes_residue(consumer, e))
        return v;
    if (tests_for_wrap(consumer)) {
        if (e == consumer->parts[0] && v.number->op == TW_NUMBER && v.number->value == UINT32_MAX &&
            e->type->bytes == 4)
            return value_number(r, -1);
        if (e == consumer->parts[0])
            claim_within(r, e, v.number, -1, largest(e->type) - (e->type->bytes < 8));
        return v;
    }
    if (consumer && consumer->kind == SYNTAX_BINARY && consumer->parts[0] == e &&
        operators_test_range(consumer, consumer->op))
        return v;
    claim_fit(r, e, e->type, v.number);
    return v;
}

value wrapping_check(reader *r, const syntax *e, const syntax *consumer, value v) {
    const c_type *type = e->type;
    if (type->kind == TYPE_REAL && type->bytes < (int64_t)sizeof(double))
        return value_data("is rounded to single precision");
    if (type->kind != TYPE_INTEGER || v.kind != VALUE_INTEGER || type->is_boolean)
        return v;
    if (type->bytes > 8 || is_taken_as_data(r, e) || has_large_factor(v.number))
        return value_data(wraps);
    if (type->is_unsigned)
        return check_unsigned(r, e, consumer, v);
    if (e->kind == SYNTAX_CAST && may_not_fit(e->parts[0]->type, type))
        claim_fit(r, e, type, v.number);
    return v;
}

value wrapping_check_update(reader *r, const syntax *assignment, value old) {
    const c_type *type = assignment->parts[0]->type, *operand = assignment->parts[1]->type;
    if (old.kind != VALUE_INTEGER)
        return old;
    bool mixes_signs =
        operand->is_unsigned && !type->is_unsigned && !keeps_residues(assignment->op);
    if (operand->kind == TYPE_REAL || mixes_signs || is_taken_as_data(r, assignment))
        return value_data(wraps);
    if (type->is_unsigned && !keeps_residues(assignment->op))
        claim_fit(r, assignment, type, old.number);
    return old;
}

value wrapping_check_stored(reader *r, const syntax *assignment, const address *at, value v) {
    const c_type *type = assignment->parts[0]->type;
    if (v.kind != VALUE_INTEGER || type->kind != TYPE_INTEGER)
        return v;
    if (!exact_follows(at, type) || has_large_factor(v.number))
        return value_data("is stored in memory");
    if (assignment->op != OP_NONE && !type->is_unsigned &&
        (type->bytes < 4 || may_not_fit(assignment->parts[1]->type, type)))
        claim_fit(r, assignment, type, v.number);
    return v;
}

/* A negative left side must come out larger than the right. */
void wrapping_claim_range_test(reader *r, const syntax *test, const tw_expr *a, const tw_expr *b) {
    if (test->parts[0]->type->bytes < 8) {
        claim_within(r, test, a, INT32_MIN, UINT32_MAX);
        claim_within(r, test, b, INT64_MIN, INT32_MAX);
    }
}
