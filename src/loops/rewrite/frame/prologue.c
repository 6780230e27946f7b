#include "loops/rewrite/frame/prologue.h"

#include "base/embedded.h"
#include "loops/model/lexemes.h"

#include <string.h>
#include <strings.h>

extern const tw_source tw_helper_sources[];

/* Each may use those before it. A name belongs to the first that has it, and the first name in
 * each is its guard. */
static const char *const FILES[] = {"worthwhile.h", "basics.h", "expect.h", "threads.h", "floor.h",
                                    "spans.h",      "if.h",     "rows.h",   "scratch.h"};
enum { HELPER_COUNT = sizeof FILES / sizeof *FILES };
static const char PREFIX[] = "tiled_", OWN_UNIT[] = "    ";

typedef struct tw_helper_name helper_name;

static const char *text_of(int helper) {
    const tw_source *source = tw_helper_sources;
    while (strcmp(source->name, FILES[helper]) != 0)
        source++;
    return source->text;
}

static const helper_name *find_name(const tw_helpers *helpers, const char *text) {
    for (int k = 0; k < helpers->name_count; k++)
        if (!strcmp(helpers->names[k].text, text))
            return &helpers->names[k];
    return NULL;
}

tw_helpers tw_find_helpers(tw_arena *arena, const char *source) {
    tw_helpers helpers = {0};
    for (int helper = 0; helper < HELPER_COUNT; helper++) {
        int first = helpers.name_count;
        TW_FOR_LEXEMES(each, text_of(helper)) {
            if (strncasecmp(each.begin, PREFIX, strlen(PREFIX)) != 0)
                continue;
            const char *text =
                tw_arena_print(arena, "%.*s", (int)(each.end - each.begin), each.begin);
            if (find_name(&helpers, text))
                continue;
            helper_name name = {text, helper, helpers.name_count == first,
                                tw_mentions(source, text)};
            *TW_APPEND(arena, helpers.names, helpers.name_count) = name;
            helpers.present |= (unsigned)(name.is_guard && name.is_in_source) << helper;
        }
    }
    return helpers;
}

static tw_helper_set mentioned(const tw_helpers *helpers, const char *text) {
    tw_helper_set set = 0;
    for (int k = 0; k < helpers->name_count; k++)
        if (tw_mentions(text, helpers->names[k].text))
            set |= 1U << helpers->names[k].helper;
    return set;
}

static tw_helper_set with_their_needs(const tw_helpers *helpers, tw_helper_set set) {
    for (int helper = HELPER_COUNT - 1; helper >= 0; helper--)
        if (set >> helper & 1)
            set |= mentioned(helpers, text_of(helper));
    return set;
}

tw_helper_set tw_helpers_for(const tw_helpers *helpers, const char *text) {
    return with_their_needs(helpers, mentioned(helpers, text));
}

const char *tw_helper_clash(const tw_helpers *helpers, tw_helper_set used,
                            const tw_names *visible) {
    const helper_name *names = helpers->names, *end = names + helpers->name_count;
    used &= ~helpers->present;
    for (const helper_name *name = names; name < end; name++)
        if (name->is_guard && tw_name_is_taken(visible, name->text)) /* an output is included */
            used &= ~(1U << name->helper);
    for (const helper_name *name = names; name < end; name++)
        if (used >> name->helper & 1 &&
            (name->is_in_source || tw_name_is_taken(visible, name->text)))
            return name->text;
    return NULL;
}

bool tw_is_helper(const tw_helpers *helpers, const char *function) {
    const helper_name *name = find_name(helpers, function);
    return name && helpers->present >> name->helper & 1;
}

/* Comments after the last empty line belong to the first declaration. */
size_t tw_prologue_place(const char *source) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    const char *line = source + (strncmp(source, BYTE_ORDER_MARK, 3) ? 0 : 3), *gap = NULL;
    bool is_empty = true;
    for (tw_lexeme each = tw_lexeme_at(line); tw_lexeme_is_blank(each);
         each = tw_lexeme_at(each.end)) {
        is_empty &= each.kind != TW_LEXEME_COMMENT;
        if (each.kind == TW_LEXEME_NEWLINE) {
            line = each.end;
            gap = is_empty ? line : gap;
            is_empty = true;
        }
    }
    return (gap ? gap : line) - source;
}

static bool is_own_word(const char *word) {
    static const char *const KEYWORDS = "char const double else for if inline int long return "
                                        "sizeof static struct unsigned void while";
    return *word != '_' && strncasecmp(word, PREFIX, strlen(PREFIX)) != 0 &&
           strncmp(word, "omp_", strlen("omp_")) != 0 && !tw_mentions(KEYWORDS, word);
}

/* Parameters, variables and members give way to macros, as those of the flags come before the
 * helpers. A macro's own parameters are safe. */
static const char *clear_of_macros(tw_arena *arena, const char *text, const tw_names *macros) {
    tw_writer out = {.arena = arena};
    const char *copied = text;
    for (tw_lexeme each = tw_next_code(text); *each.begin; each = tw_next_code(each.end)) {
        const char *word = tw_arena_print(arena, "%.*s", (int)(each.end - each.begin), each.begin);
        if (!tw_name_is_taken(macros, word) || !is_own_word(word))
            continue;
        const char *name = tw_take_name(arena, &(const tw_names *){macros}, word);
        tw_write_bytes(&out, copied, each.begin - copied);
        tw_write_bytes(&out, name, strlen(name));
        copied = each.end;
    }
    tw_write_bytes(&out, copied, strlen(copied));
    return out.text;
}

static void write_helper(tw_writer *lines, const char *text) {
    while (*text) {
        lines->depth = (int)(strspn(text, " ") / strlen(OWN_UNIT));
        text += lines->depth * strlen(OWN_UNIT);
        int length = (int)strcspn(text, "\n");
        tw_write(lines, "%.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

void tw_write_prologue(tw_writer *out, const tw_style *style, const tw_helpers *helpers,
                       tw_helper_set used, const tw_names *macros) {
    tw_helper_set lacking = with_their_needs(helpers, used & ~helpers->present);
    if (!lacking)
        return;
    tw_writer lines = {.arena = out->arena};
    tw_write(&lines, "/* Helpers of the loops that tilewright has rewritten. */");
    for (int helper = 0; helper < HELPER_COUNT; helper++)
        if (lacking >> helper & 1)
            write_helper(&lines, clear_of_macros(out->arena, text_of(helper), macros));
    tw_write(&lines, "\n");
    tw_write_styled(out, style, lines.text);
}
