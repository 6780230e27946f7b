#include "loops/rewrite/frame/frame.h"

#include "loops/model/lexemes.h"
#include "loops/rewrite/frame/checks.h"
#include "loops/rewrite/frame/obstacles.h"

#include <ctype.h>
#include <string.h>

enum { ISL_ALLOWANCE = 3000000, SHORT_TEST = 50 };

static const char *beside_and(tw_arena *arena, const char *test) {
    return strpbrk(test, "|?") ? tw_arena_print(arena, "(%s)", test) : test;
}

static const char *plan_checks(tw_checks *c, const tw_new_loops *loops) {
    const tw_script *script = c->region->script;
    c->copies = TW_NEW(c->arena, const char *, script->nest.size_count);
    for (int s = 0; s < script->nest.size_count; s++)
        c->copies[s] = script->sizes[s].copy;
    const char *refusal = tw_limit_sizes(c);
    if (refusal)
        return refusal;
    tw_test_sizes(c);
    for (int k = 0; k < script->condition_count; k++)
        tw_add_test(c, beside_and(c->arena, script->conditions[k]));
    if (loops->worthwhile)
        tw_add_test(c, tw_arena_print(c->arena, "TILED_WORTHWHILE(%s)", loops->worthwhile));
    return tw_test_overlap(c);
}

static bool is_long(const char *test) { return strlen(test) > SHORT_TEST; }

/* Compilers would take a long row of tests to fail nearly always. */
static void open_if_likely(tw_writer *w, int count, const char *const *tests) {
    tw_writer all = {.arena = w->arena};
    for (int k = 0; k < count; k++) {
        const char *joint = !k                                           ? ""
                            : is_long(tests[k]) || is_long(tests[k - 1]) ? " &&\n\t\t"
                                                                         : " && ";
        tw_write_bytes(&all, joint, strlen(joint));
        for (const char *at = tests[k]; *at; at++)
            tw_write_bytes(&all, *at == '\n' ? "\n\t\t" : at, *at == '\n' ? 3 : 1);
    }
    if (count)
        tw_write_open(w, "if (__builtin_expect(%s, 1))", all.text);
    else
        tw_write_open(w, "if (1)");
}

/* It leaves the outcome as the only test. */
static void write_listing(tw_writer *w, tw_checks *c) {
    const char *outcome = tw_take_name(c->arena, &c->names, "are_apart");
    tw_write(w, "int %s = 0;", outcome);
    open_if_likely(w, c->count, c->tests);
    tw_write(w, "struct tiled_rows %s = {0, 0, 0};", c->rows);
    tw_write(w, "%s", c->listing);
    tw_write(w, "%s = tiled_rows_apart(%s);", outcome, c->rows);
    tw_write_close(w);
    c->count = 0;
    tw_add_test(c, outcome);
}

static const char *declared_name(tw_arena *arena, const char *line) {
    tw_lexeme name = tw_lexeme_at(line);
    for (tw_lexeme each = name; *each.begin && *each.begin != '='; each = tw_lexeme_at(each.end))
        if (each.kind == TW_LEXEME_WORD && !isdigit((unsigned char)*each.begin))
            name = each;
    return tw_arena_print(arena, "%.*s", (int)(name.end - name.begin), name.begin);
}

/* The text, after those lines of the setup that it needs: a statement that never runs is not in it.
 */
static const char *with_setup(tw_arena *arena, const char *setup, const char *text) {
    if (!setup || !*setup)
        return text;
    int length = (int)strcspn(setup, "\n");
    text = with_setup(arena, setup + length + (setup[length] != '\0'), text);
    return tw_mentions(text, declared_name(arena, setup))
               ? tw_arena_print(arena, "%.*s\n%s", length, setup, text)
               : text;
}

static void write_branches(tw_writer *w, tw_checks *c, const tw_new_loops *loops) {
    const tw_script *script = c->region->script;
    const char *memory = loops->scratch ? tw_take_name(c->arena, &c->names, "memory") : NULL;
    if (c->listing)
        write_listing(w, c);
    if (memory) {
        tw_write(w, "void *%s = 0;", memory);
        tw_add_test(c, tw_arena_print(c->arena, "(%s = tiled_allocate(%s)) != 0", memory,
                                      loops->scratch_bytes));
    }
    open_if_likely(w, c->count, c->tests);
    if (memory)
        tw_write(w, "char *const %s = tiled_align(%s);", loops->scratch, memory);
    const char *body =
        tw_arena_print(c->arena, "%s%s", loops->text, script->epilogue ? script->epilogue : "");
    tw_write(w, "%s", with_setup(c->arena, script->setup, body));
    if (memory)
        tw_write(w, "__builtin_free(%s);", memory);
    tw_write_else(w);
}

/* One line, in which nothing opens or closes a comment, or is a trigraph. */
static const char *fit_for_comment(tw_arena *arena, const char *text) {
    char *fit = TW_NEW(arena, char, 2 * strlen(text) + 1), *end = fit;
    for (; *text; text++) {
        *end++ = (unsigned char)*text < ' ' || *text == '\\' ? ' ' : *text;
        if (!strncmp(text, "*/", 2) || !strncmp(text, "/*", 2) || !strncmp(text, "??", 2))
            *end++ = ' ';
    }
    return fit;
}

/* The user may define TILED_WORTHWHILE so that it drops its argument. */
static const char *without_worthwhile(tw_arena *arena, const char *text) {
    const char *begin = strstr(text, "TILED_WORTHWHILE(");
    return begin ? tw_arena_print(arena, "%.*s%s", (int)(begin - text), text,
                                  tw_after_brackets(strchr(begin, '(')))
                 : text;
}

static const char *copy_value(const tw_checks *c, int s) {
    const tw_script_size *size = &c->region->script->sizes[s];
    const char *value = size->source;
    if (size->is_wide && size->is_unsigned)
        value = tw_arena_print(
            c->arena, *tw_lexeme_at(value).end ? "(long long)(%s)" : "(long long)%s", value);
    return c->guards[s] ? tw_arena_print(c->arena, "%s ? %s : 0", c->guards[s], value) : value;
}

/* Copies the sizes that `user` needs, and those that their guards need. */
static void write_copies(tw_writer *w, const tw_checks *c, const char *user) {
    const tw_script *script = c->region->script;
    const char *certain_user = without_worthwhile(w->arena, user), *lines = "";
    for (int is_loaded = 1; is_loaded >= 0; is_loaded--) {
        for (int s = script->nest.size_count - 1; s >= 0; s--) {
            const char *copy = c->copies[s];
            bool is_certain = tw_mentions(certain_user, copy) || tw_mentions(lines, copy);
            if (tw_is_loaded(&script->sizes[s]) != is_loaded ||
                !(is_certain || tw_mentions(user, copy)))
                continue;
            if (!is_certain)
                lines = tw_arena_print(w->arena, "(void)%s;\n%s", copy, lines);
            lines = tw_arena_print(w->arena, "const long long %s = %s;\n%s", copy, copy_value(c, s),
                                   lines);
        }
    }
    tw_write(w, "%s", lines);
}

const char *tw_write_head(const tw_region *region, const tw_new_loops *loops, const char **head) {
    tw_arena *arena = region->arena;
    tw_checks checks = {
        .region = region, .arena = arena, .names = loops->names ? loops->names : region->names};
    isl_ctx_reset_operations(region->isl);
    isl_ctx_set_max_operations(region->isl, ISL_ALLOWANCE);
    const char *refusal = plan_checks(&checks, loops);
    isl_set_free(checks.known);
    if (isl_ctx_last_error(region->isl) != isl_error_none)
        return "the checks that new loops would need are too intricate";
    if (refusal)
        return refusal;
    tw_writer branches = {.arena = arena}, w = {.arena = arena};
    write_branches(&branches, &checks, loops);
    tw_write_open(&w, "%s", "");
    tw_write(&w, TW_REWRITTEN_MARK "%s. The loops as they were follow the `else`, %s. */",
             fit_for_comment(arena, loops->reason),
             checks.count ? "and run if a check fails" : "and never run");
    write_copies(&w, &checks, branches.text);
    tw_write(&w, "%s", branches.text);
    *head = w.text;
    return NULL;
}

static const char *indentation_at(tw_arena *arena, const char *source, size_t at) {
    const char *line = tw_line_start(source, source + at);
    return tw_arena_print(arena, "%.*s", (int)strspn(line, " \t"), line);
}

const char *tw_write_frame(tw_arena *arena, tw_style style, const char *source,
                           const tw_script *script, const char *head) {
    const char *begin = source + script->begin, *line = tw_line_start(source, begin);
    const char *lead = indentation_at(arena, source, script->begin);
    style.margin = indentation_at(arena, source, script->place.begin);
    tw_writer out = {.arena = arena};
    tw_write_styled(&out, &style, head);
    tw_write_deeper(&out, &style, 2,
                    tw_arena_print(arena, "%.*s%.*s", (int)(begin - line), lead,
                                   (int)(script->end - script->begin), begin));
    tw_write_bytes(&out, style.newline, strlen(style.newline));
    tw_write_styled(&out, &style, "\t}\n}");
    out.text[out.length - strlen(style.newline)] = '\0';
    /* A pragma may start further left than its loop. */
    size_t margin = strlen(style.margin), before = begin - line;
    return out.text + (before <= strlen(lead) && before < margin ? before : margin);
}
