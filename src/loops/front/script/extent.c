#include "loops/front/script/extent.h"

#include "loops/front/tokens.h"

#include <string.h>

/* Reads the source as it is written, by tokens and whole directives. */
typedef struct lexer {
    span at;
    int brackets, braces; /* open, after this token */
} lexer;

static void advance(lexer *l) {
    tw_lexeme each = tw_lexeme_at(l->at.end);
    while (tw_lexeme_is_blank(each))
        each = tw_lexeme_at(each.end);
    const char *c = each.begin;
    while (*c == '#' && *each.end && !tw_newline_bytes(each.end))
        each = tw_lexeme_at(each.end);
    l->at = (span){c, each.end};
    l->brackets += (*c == '(') - (*c == ')');
    l->braces += (*c == '{') - (*c == '}');
}

bool extent_is_blank(const char *from, const char *to) {
    lexer l = {.at = {from, from}};
    advance(&l);
    return l.at.begin == to;
}

static bool is_at(const lexer *l, const char *text) {
    return token_is(&(token){.text = l->at}, text);
}

/* What follows a directive's name, if it starts with this one. */
static const char *after_name(const lexer *l, const char *name) {
    const char *c = l->at.begin + 1;
    c += *l->at.begin == '#' ? strspn(c, " \t") : 0;
    return *l->at.begin == '#' && !strncmp(c, name, strlen(name)) ? c + strlen(name) : NULL;
}

/* Passes `_Pragma("...")`. Gives the text of that or of a #pragma; else null. */
static const char *take_pragma(lexer *l) {
    if (!is_at(l, "_Pragma"))
        return after_name(l, "pragma");
    advance(l);
    advance(l);
    const char *text = l->at.begin + (*l->at.begin == '"');
    advance(l);
    return text;
}

/* Passes from an #if to its #endif, if there are only pragmas for loops between them. */
static bool take_conditional_pragmas(lexer *l) {
    lexer next = *l;
    bool has_pragma = false;
    for (int open = after_name(l, "if") != NULL; open;) {
        advance(&next);
        const char *pragma = take_pragma(&next);
        pragma_kind kind = pragma ? pragma_classify(pragma) : PRAGMA_FOREIGN;
        has_pragma |= pragma != NULL;
        open += (after_name(&next, "if") != NULL) - (after_name(&next, "endif") != NULL);
        if (pragma ? kind != PRAGMA_HINT && kind != PRAGMA_PARALLEL_LOOP
                   : !after_name(&next, "if") && !after_name(&next, "el") &&
                         !after_name(&next, "endif"))
            return false;
    }
    *l = has_pragma ? next : *l;
    return has_pragma;
}

typedef struct approach_state {
    const char *begin; /* of the pragmas that stand before what comes next; or null */
    bool is_bound;     /* one of them cannot be dropped, or lies beyond another directive */
    bool counts_loops; /* one reaches to inner loops; clang may not know it */
    bool expects_statement, is_heading;
} approach_state;

static void pass_token(approach_state *s, const lexer *l) {
    if (l->brackets) { /* they may hold the arguments of a macro that makes a pragma */
        s->counts_loops |= !s->is_heading && is_at(l, "collapse");
        return;
    }
    bool closes_heading = s->is_heading && is_at(l, ")");
    *s = (approach_state){
        .counts_loops = s->counts_loops && is_at(l, ")"),
        .expects_statement = closes_heading || is_at(l, ";") || is_at(l, "{") || is_at(l, "}") ||
                             is_at(l, ":") || is_at(l, "else") || is_at(l, "do"),
        .is_heading = is_at(l, "if") || is_at(l, "for") || is_at(l, "while") || is_at(l, "switch")};
}

static approach_state lead_up_to(lexer *l, const char *start) {
    approach_state s = {0};
    for (advance(l); *l->at.begin && l->at.begin < start; advance(l)) {
        const char *here = l->at.begin;
        bool is_conditional = take_conditional_pragmas(l);
        const char *pragma = is_conditional ? NULL : take_pragma(l);
        pragma_kind kind = is_conditional ? PRAGMA_HINT
                           : pragma       ? pragma_classify(pragma)
                                          : PRAGMA_FOREIGN;
        s.counts_loops |= pragma && pragmas_count_loops((span){pragma, l->at.end});
        if (kind != PRAGMA_FOREIGN) {
            s.begin = s.begin ? s.begin : here;
            s.is_bound |= kind == PRAGMA_BINDING;
        } else if (pragma || *here == '#') {
            s.is_bound |= s.begin != NULL;
        } else {
            pass_token(&s, l);
        }
    }
    return s;
}

/* Leaves the lexer at the loop's last token. clang's end may lie within a macro's arguments, and
 * is before a last semicolon. */
static const char *pass_loop(lexer *l, const syntax *loop, const char *end) {
    l->brackets = l->braces = 0;
    while (*l->at.begin && (l->at.end < end || l->brackets > 0)) {
        advance(l);
        const char *pragma = take_conditional_pragmas(l) ? "unroll" : take_pragma(l);
        if (pragma && pragma_classify(pragma) == PRAGMA_BINDING)
            return "it has a pragma that does more than share out or unroll a loop";
        if (!pragma && *l->at.begin == '#')
            return "it has a directive of the preprocessor inside";
    }
    lexer next = *l;
    advance(&next);
    if (loop->printed.end[-1] == ';' && !is_at(l, ";") && is_at(&next, ";"))
        *l = next;
    return l->braces || l->brackets ? "a macro makes part of it" : NULL;
}

typedef struct intrusion {
    const syntax *loop;
    unsigned begin, end;
} intrusion;

/* Whether other code, from the same macro, stands in the loop's bytes. */
static bool intrudes(const intrusion *range, const syntax *s) {
    if (!s || s == range->loop)
        return false;
    if (s->place.begin >= range->begin && s->place.begin < range->end)
        return true;
    for (int k = 0; k < s->count && s->kind >= SYNTAX_BLOCK; k++)
        if (intrudes(range, s->parts[k]))
            return true;
    return false;
}

static bool declares_more(const syntax *s, void *unused) {
    (void)unused;
    return s->declares_more;
}

static const char *find_bytes(reader *r, const syntax *loop, tw_script *script) {
    const char *source = r->file->source, *start = source + loop->place.begin;
    const char *body = source + r->function->body->place.begin;
    lexer l = {.at = {body, body}};
    approach_state before = lead_up_to(&l, start);
    if (l.at.begin != start || l.brackets || !before.expects_statement)
        return "a macro makes it, or stands just before it";
    if (before.is_bound)
        return "a pragma before it does more than share out or unroll a loop, or stands apart";
    const char *obstacle = pass_loop(&l, loop, source + loop->place.end);
    script->begin = (unsigned)((before.begin ? before.begin : start) - source);
    script->end = (unsigned)(l.at.end - source);
    if (!obstacle &&
        intrudes(&(intrusion){loop, loop->place.begin, script->end}, r->function->body))
        return "a macro makes it together with other code";
    return obstacle;
}

bool extent_binds_inner_loops(const reader *r, const syntax *loop) {
    const char *source = r->file->source, *body = source + r->function->body->place.begin;
    return pragmas_count_loops(loop->pragmas) ||
           lead_up_to(&(lexer){.at = {body, body}}, source + loop->place.begin).counts_loops;
}

const char *extent_file_obstacle(tw_arena *arena, const c_file *file) {
    if (file->predates_c99)
        return "the new code needs C99, and the flags ask for an older standard";
    const char *macro = pragmas_macro_against_vectors(file);
    return macro
               ? tw_arena_print(arena, "the macro %s would change a pragma of the new code", macro)
               : NULL;
}

void extent_find(reader *r, const syntax *loop, const syntax *directed, bool has_openmp,
                 tw_script *script) {
    if (directed)
        script->refusal = tw_arena_print(r->arena, "the directive of the loop at line %d covers it",
                                         directed->place.line);
    else if (syntax_has(loop, SYNTAX_LABEL))
        script->refusal = "it has a label inside";
    else if (syntax_any(loop, declares_more, NULL))
        script->refusal = "it declares a type or a static variable";
    else if (r->function->has_unread_pragmas)
        script->refusal = "clang rejects the OpenMP pragmas of its function";
    else if (!(script->refusal = find_bytes(r, loop, script)))
        script->refusal = pragmas_obstacle(r, loop, has_openmp, &script->is_threaded);
}
