/* OpenMP directives, read from the lines that clang prints for them. */
#include "loops/front/reader.h"
#include "loops/front/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct private_name {
    token name;
    bool is_reduced;
    const struct private_name *next;
} private_name;

/* The words of all OpenMP's lines, one after another. */
static token_list directive_words(reader *r, span pragmas) {
    char *text =
        tw_arena_print(r->arena, "%.*s", (int)(pragmas.end - pragmas.begin), pragmas.begin);
    for (char *line = text; (line = strchr(line, '#'));) {
        bool is_openmp = !strncmp(line, "#pragma omp ", strlen("#pragma omp "));
        memset(line, ' ', is_openmp ? 1 : strcspn(line, "\n"));
    }
    return tokens_split(r->arena, text);
}

/* The position of a word outside all brackets, or -1. */
static int find_word(const token_list *words, const char *word) {
    for (int k = 0; k < words->count; k++) {
        if (token_is(&words->items[k], word))
            return k;
        k = words->items[k].partner > k ? words->items[k].partner : k;
    }
    return -1;
}

static void add_privates(reader *r, const token_list *words, int start, bool is_reduced) {
    int k = is_reduced ? tokens_find(words, start, ":") + 1 : start;
    for (; k < words->count; k++) {
        private_name *added = TW_NEW(r->arena, private_name, 1);
        *added = (private_name){words->items[k], is_reduced, r->openmp.privates};
        r->openmp.privates = added;
        k = tokens_find(words, k, ",");
        if (!token_is(&words->items[k], ","))
            break;
    }
}

void openmp_enter(reader *r, const syntax *statement) {
    if (!statement->pragmas.begin)
        return;
    token_list words = directive_words(r, statement->pragmas);
    r->openmp.in_region |= find_word(&words, "parallel") >= 0;
    for (int k = 0; k + 2 < words.count; k++) {
        const token *word = &words.items[k];
        bool is_reduced = token_is(word, "reduction");
        if (is_reduced || token_is(word, "private") || token_is(word, "firstprivate") ||
            token_is(word, "lastprivate"))
            add_privates(r, &words, k + 2, is_reduced);
    }
}

bool openmp_is_private(const reader *r, const address *at) {
    for (const private_name *p = r->openmp.privates; p; p = p->next)
        if (token_is(&p->name, at->block->name) &&
            (p->is_reduced ? at->count > 0 : !!at->block->variable))
            return true;
    return at->block->is_threads_own;
}

static const tw_expr *named_number(reader *r, const char *name) {
    for (int k = r->variable_count - 1; k >= 0; k--) {
        c_variable *variable = r->variables[k];
        if (strcmp(variable->name, name) != 0)
            continue;
        value v = memory_load(r, memory_variable(r, variable), variable->type, name);
        if (v.kind == VALUE_INTEGER && !v.number->counters)
            return v.number;
    }
    return sizes_named(r, name);
}

/* The expression from `start` to the bracket that closes the clause. */
static const tw_expr *clause_number(reader *r, const token_list *words, int start) {
    int end = tokens_find(words, start, "");
    while (words->items[start].partner == end - 1 && end - start > 2) {
        start++;
        end--;
    }
    const char *begin = words->items[start].text.begin;
    if (end == start + 1 && isdigit((unsigned char)*begin))
        return tw_expr_number(r->arena, strtoll(begin, NULL, 10));
    int length = (int)(words->items[end].text.begin - begin);
    return named_number(r, tw_arena_print(r->arena, "%.*s", length, begin));
}

static const tw_expr *schedule_chunk(reader *r, const token_list *words) {
    int clause = find_word(words, "schedule");
    if (clause < 0 || clause + 2 >= words->count)
        return NULL;
    int colon = tokens_find(words, clause + 2, ":");
    int kind = token_is(&words->items[colon], ":") ? colon + 1 : clause + 2;
    if (token_is(&words->items[kind], "guided"))
        return NULL; /* its first chunks are most of a thread's block */
    if (kind + 2 < words->count && token_is(&words->items[kind + 1], ","))
        return clause_number(r, words, kind + 2);
    return token_is(&words->items[kind], "dynamic") ? tw_expr_number(r->arena, 1) : NULL;
}

void openmp_share_loop(reader *r, const syntax *loop, tw_node *node) {
    if (r->function->has_unread_pragmas)
        draft_note(r, "The function's OpenMP pragmas are ignored, as clang rejects them.");
    if (!loop->pragmas.begin || r->openmp.shared_depth) /* nested regions get one thread */
        return;
    token_list words = directive_words(r, loop->pragmas);
    if (find_word(&words, "for") < 0 && find_word(&words, "taskloop") < 0 &&
        find_word(&words, "loop") < 0)
        return;
    int clause = find_word(&words, "collapse");
    const tw_expr *count =
        clause >= 0 && clause + 2 < words.count ? clause_number(r, &words, clause + 2) : NULL;
    bool collapses = count && count->op == TW_NUMBER && count->value <= loop->height;
    node->loop.parallel_loops = collapses ? (int)count->value : 1;
    node->loop.chunk = schedule_chunk(r, &words);
    if (node->loop.chunk)
        draft_demand(r, loop, (demand){node->loop.chunk, false, "the chunk of the schedule", 0});
    r->openmp.shared_depth = node->depth + node->loop.parallel_loops;
}
