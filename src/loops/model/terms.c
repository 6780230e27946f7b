#include "loops/model/terms.h"

#include <inttypes.h>

const char *tw_term_text(tw_arena *arena, tw_term term, tw_binding least) {
    return term.binding < least ? tw_arena_print(arena, "(%s)", term.text) : term.text;
}

/* Compilers warn of && within ||, and of a comparison that is compared. */
static const char *operand(tw_arena *arena, tw_term term, tw_binding outer, bool is_first) {
    bool chains = outer <= TW_BINDS_AND || (is_first && outer != TW_BINDS_COMPARISON);
    if (chains && term.binding == outer)
        return term.text;
    return tw_term_text(arena, term, outer == TW_BINDS_OR ? TW_BINDS_COMPARISON : outer + 1);
}

tw_term tw_term_infix(tw_arena *arena, tw_term a, const char *symbol, tw_binding binding,
                      tw_term b) {
    return (tw_term){tw_arena_print(arena, "%s %s %s", operand(arena, a, binding, true), symbol,
                                    operand(arena, b, binding, false)),
                     binding};
}

tw_term tw_term_call(tw_arena *arena, const char *function, tw_term a, tw_term b) {
    return tw_term_atom(tw_arena_print(arena, "%s(%s, %s)", function, a.text, b.text));
}

tw_term tw_term_choice(tw_arena *arena, tw_term condition, tw_term a, tw_term b) {
    return (tw_term){tw_arena_print(arena, "%s ? %s : %s",
                                    tw_term_text(arena, condition, TW_BINDS_OR),
                                    tw_term_text(arena, a, TW_BINDS_OR), b.text),
                     TW_BINDS_CHOICE};
}

void tw_sum_add(tw_arena *arena, tw_sum *sum, int64_t factor, tw_term term) {
    if (factor)
        *TW_APPEND(arena, sum->summands, sum->count) = (struct tw_summand){factor, term};
}

tw_term tw_term_number(tw_arena *arena, int64_t value) {
    if (value == INT64_MIN)
        return (tw_term){"-9223372036854775807 - 1", TW_BINDS_SUM};
    return (tw_term){tw_arena_print(arena, "%" PRId64, value),
                     value < 0 ? TW_BINDS_PRODUCT : TW_BINDS_ATOM};
}

tw_term tw_term_negative(tw_arena *arena, tw_term term) {
    return (tw_term){tw_arena_print(arena, "-%s", tw_term_text(arena, term, TW_BINDS_ATOM)),
                     TW_BINDS_PRODUCT};
}

static tw_term multiple(tw_arena *arena, int64_t factor, tw_term term) {
    if (factor == 1)
        return term;
    if (factor == -1)
        return tw_term_negative(arena, term);
    return tw_term_infix(arena, tw_term_number(arena, factor), "*", TW_BINDS_PRODUCT, term);
}

static tw_term append(tw_arena *arena, tw_term sum, bool subtracts, tw_term term) {
    return tw_term_infix(arena, sum, subtracts ? "-" : "+", TW_BINDS_SUM, term);
}

tw_term tw_sum_term(tw_arena *arena, const tw_sum *sum) {
    int leader = 0;
    while (leader < sum->count && sum->summands[leader].factor < 0)
        leader++;
    bool constant_leads = leader == sum->count && (sum->constant > 0 || !sum->count);
    if (leader == sum->count && !constant_leads)
        leader = 0;
    tw_term result =
        constant_leads ? tw_term_number(arena, sum->constant)
                       : multiple(arena, sum->summands[leader].factor, sum->summands[leader].term);
    for (int k = 0; k < sum->count; k++) {
        struct tw_summand s = sum->summands[k];
        if (k != leader)
            result =
                append(arena, result, s.factor < 0, multiple(arena, imaxabs(s.factor), s.term));
    }
    if (constant_leads || !sum->constant)
        return result;
    return append(arena, result, sum->constant < 0, tw_term_number(arena, imaxabs(sum->constant)));
}
