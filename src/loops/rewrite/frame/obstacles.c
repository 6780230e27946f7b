#include "loops/rewrite/frame/obstacles.h"

#include "loops/model/lexemes.h"

#include <string.h>

static tw_obstacle block_at(const char *source, const char *brace, const char *reason) {
    return (tw_obstacle){brace - source, tw_after_brackets(brace) - source, reason, false};
}

static bool opens_rewritten_nest(tw_lexeme each) {
    return *each.begin == '{' && !strncmp(each.end + strspn(each.end, " \t\r\n"), TW_REWRITTEN_MARK,
                                          strlen(TW_REWRITTEN_MARK));
}

static bool says_inline(tw_lexeme each) {
    return tw_lexeme_is(each, "inline") || tw_lexeme_is(each, "__inline") ||
           tw_lexeme_is(each, "__inline__");
}

tw_obstacles tw_find_obstacles(tw_arena *arena, const char *source) {
    tw_obstacles found = {0};
    bool is_inline = false, has_linkage = false;
    for (tw_lexeme each = tw_next_code(source); *each.begin; each = tw_next_code(each.end)) {
        if (opens_rewritten_nest(each)) {
            tw_obstacle *o = TW_APPEND(arena, found.items, found.count);
            *o = block_at(source, each.begin, "it has been rewritten already");
            o->is_rewritten = true;
        } else if (*each.begin == '{' && is_inline && !has_linkage) {
            *TW_APPEND(arena, found.items, found.count) =
                block_at(source, each.begin,
                         "its function is inline but not static, so it may not call the static "
                         "helpers of the new code: make it static inline");
        }
        bool goes_on = !strchr(";{}", *each.begin);
        is_inline = goes_on && (is_inline || says_inline(each));
        has_linkage = goes_on &&
                      (has_linkage || tw_lexeme_is(each, "static") || tw_lexeme_is(each, "extern"));
    }
    return found;
}

const tw_obstacle *tw_obstacle_in(const tw_obstacles *obstacles, size_t begin, size_t end) {
    for (int k = 0; k < obstacles->count; k++)
        if (obstacles->items[k].begin < end && begin < obstacles->items[k].end)
            return &obstacles->items[k];
    return NULL;
}

bool tw_conditionals_balance(const char *text) {
    int depth = 0;
    bool follows_hash = false;
    TW_FOR_LEXEMES(each, text) {
        if (tw_lexeme_is_blank(each))
            continue;
        if (follows_hash && !strncmp(each.begin, "if", 2))
            depth++;
        bool closes = follows_hash && tw_lexeme_is(each, "endif");
        if (!depth && (closes || (follows_hash && !strncmp(each.begin, "el", 2))))
            return false;
        depth -= closes;
        follows_hash = *each.begin == '#';
    }
    return !depth;
}
