/* A script has the meaning of its loops without their pragmas. That is one of the meanings that
 * OpenMP allows a parallel loop, as long as nothing outside the nest shares its threads. */
#include "loops/front/script/extent.h"
#include "loops/front/script/liveness.h"
#include "loops/front/tokens.h"

#include <string.h>

static bool accept(const char **text, const char *word) {
    tw_lexeme next = tw_lexeme_at(*text);
    while (next.kind == TW_LEXEME_SPACE)
        next = tw_lexeme_at(next.end);
    bool found = tw_lexeme_is(next, word);
    *text = found ? next.end : *text;
    return found;
}

static bool has_word(const char *line, const char *word) {
    return tokens_find_word(line, line + strcspn(line, "\r\n"), word);
}

static pragma_kind classify_openmp(const char *text) {
    if (has_word(text, "ordered") || has_word(text, "linear") || has_word(text, "copyin") ||
        has_word(text, "inscan"))
        return PRAGMA_BINDING;
    if (accept(&text, "parallel"))
        return accept(&text, "for") || accept(&text, "loop") ? PRAGMA_PARALLEL_LOOP
               : accept(&text, "sections") || accept(&text, "master") || accept(&text, "masked")
                   ? PRAGMA_BINDING
                   : PRAGMA_REGION;
    if (accept(&text, "for"))
        return PRAGMA_SHARED_LOOP;
    return accept(&text, "simd") || accept(&text, "unroll") ? PRAGMA_HINT : PRAGMA_BINDING;
}

pragma_kind pragma_classify(const char *text) {
    static const char *const hints[] = {"ivdep",      "unroll",
                                        "nounroll",   "unroll_and_jam",
                                        "novector",   "nounroll_and_jam",
                                        "vector",     "simd",
                                        "loop_count", "loop"};
    if (accept(&text, "omp"))
        return classify_openmp(text);
    if (accept(&text, "acc") || accept(&text, "STDC") || accept(&text, "float_control"))
        return PRAGMA_BINDING;
    if (!accept(&text, "GCC") && accept(&text, "clang") && accept(&text, "fp"))
        return PRAGMA_BINDING;
    for (size_t k = 0; k < sizeof hints / sizeof *hints; k++)
        if (accept(&text, hints[k]))
            return PRAGMA_HINT;
    return PRAGMA_FOREIGN;
}

/* The next pragma in clang's text, from after its first word; or null. */
static const char *next_pragma(const char *from, const char *end) {
    const char *found = from ? memmem(from, end - from, "#pragma ", strlen("#pragma ")) : NULL;
    return found ? found + strlen("#pragma ") : NULL;
}

static bool has_pragma(span lines, pragma_kind kind) {
    for (const char *c = lines.begin; (c = next_pragma(c, lines.end));)
        if (pragma_classify(c) == kind)
            return true;
    return false;
}

bool pragmas_count_loops(span text) {
    static const char *const words[] = {"collapse", "simd", "ordered", "tile"};
    for (size_t k = 0; text.begin && k < sizeof words / sizeof *words; k++)
        if (tokens_find_word(text.begin, text.end, words[k]))
            return true;
    return false;
}

bool pragmas_give_threads(const syntax *s) {
    for (const char *c = s->pragmas.begin; (c = next_pragma(c, s->pragmas.end));)
        if (accept(&c, "omp") && classify_openmp(c) != PRAGMA_HINT)
            return true;
    return false;
}

static const char *first_macro(const c_file *file, const char *const *words) {
    while (*words && !tw_name_is_taken(file->macros, *words))
        words++;
    return *words;
}

const char *pragmas_macro_against_threads(const c_file *file) {
    return first_macro(file,
                       (const char *[]){"omp", "parallel", "schedule", "dynamic", "guided", NULL});
}

const char *pragmas_macro_against_vectors(const c_file *file) {
    return first_macro(file, (const char *[]){"vectorize", "assume_safety", NULL});
}

typedef struct inspection {
    reader *reader;
    bool has_openmp, is_threaded;
    const syntax *directed; /* the statement whose clauses are being judged */
    const char *obstacle;
} inspection;

static bool lists(span lines, const char *clause, const char *name) {
    for (const char *c = lines.begin; (c = tokens_find_word(c, lines.end, clause)); c++)
        if (tokens_find_word(c, c + strcspn(c, ")\n"), name))
            return true;
    return false;
}

static bool is_shared_counter(const syntax *s, const c_variable *variable) {
    for (; s && s->kind == SYNTAX_BLOCK && s->count == 1; s = s->parts[0])
        continue;
    return s && s->kind == SYNTAX_LOOP && syntax_changes(s->parts[LOOP_NEXT], variable);
}

/* OpenMP leaves the original of a private variable as it was, and a plain loop does not. */
static bool changes_private(const syntax *e, void *context) {
    inspection *at = context;
    const syntax *target = e->kind == SYNTAX_ASSIGN ? e->parts[0] : NULL, *s = at->directed;
    while (target && (target->kind == SYNTAX_MEMBER ||
                      (target->kind == SYNTAX_INDEX && target->parts[0]->type->kind == TYPE_ARRAY)))
        target = target->parts[0];
    const c_variable *variable = target ? target->variable : NULL;
    if (!variable || lists(s->pragmas, "lastprivate", variable->name))
        return false;
    bool is_private = lists(s->pragmas, "private", variable->name) ||
                      lists(s->pragmas, "firstprivate", variable->name) ||
                      (!has_pragma(s->pragmas, PRAGMA_HINT) && is_shared_counter(s, variable));
    if (is_private && variable->order < s->place.begin &&
        is_live_after(at->reader->function, s, variable))
        at->obstacle = tw_arena_print(at->reader->arena,
                                      "%s is private to its threads, and may be read after them",
                                      variable->name);
    return at->obstacle;
}

/* In a region, any statement but a shared loop would run once for each thread. */
static bool is_all_shared(const syntax *s) {
    if (!s || has_pragma(s->pragmas, PRAGMA_SHARED_LOOP))
        return true;
    for (int k = 0; k < s->count && s->kind == SYNTAX_BLOCK; k++)
        if (!is_all_shared(s->parts[k]))
            return false;
    return s->kind == SYNTAX_BLOCK || (s->kind == SYNTAX_DECLARE && !s->parts[0]) ||
           (s->kind == SYNTAX_LOOP && is_all_shared(s->parts[LOOP_BODY]) && s->parts[LOOP_START] &&
            syntax_has(s->parts[LOOP_START], SYNTAX_DECLARE));
}

static void inspect(inspection *at, const syntax *s, bool is_in_region) {
    if (!s || at->obstacle)
        return;
    bool opens_region = has_pragma(s->pragmas, PRAGMA_REGION);
    at->is_threaded |= opens_region || has_pragma(s->pragmas, PRAGMA_PARALLEL_LOOP);
    if (opens_region && !is_all_shared(s))
        at->obstacle = "each thread of its parallel region runs some statements for itself";
    else if (!is_in_region && !opens_region && has_pragma(s->pragmas, PRAGMA_SHARED_LOOP))
        at->obstacle = "its `omp for` shares work among threads that start outside it";
    at->directed = s;
    if (s->pragmas.begin && at->has_openmp && !at->obstacle)
        syntax_any(s, changes_private, at);
    for (int k = 0; k < s->count; k++)
        inspect(at, s->parts[k], is_in_region || opens_region);
}

const char *pragmas_obstacle(reader *r, const syntax *loop, bool has_openmp, bool *is_threaded) {
    if (has_pragma(loop->pragmas, PRAGMA_BINDING) || has_pragma(loop->printed, PRAGMA_BINDING))
        return "it has a pragma that does more than share out or unroll a loop";
    inspection at = {r, has_openmp, false, NULL, NULL};
    inspect(&at, loop, false);
    *is_threaded = at.is_threaded;
    return at.obstacle;
}
