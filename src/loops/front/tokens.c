#include "loops/front/tokens.h"

#include <ctype.h>
#include <string.h>

static const char *token_end(const char *c) {
    if (isdigit((unsigned char)*c)) {
        while (tw_is_in_word(*c) || *c == '.' ||
               ((*c == '+' || *c == '-') && tolower(c[-1]) == 'e'))
            c++;
        return c;
    }
    const char *start = c;
    while (tw_is_in_word(*c))
        c++;
    if (*c == '"' || *c == '\'')
        return tw_lexeme_at(c).end;
    if (c > start)
        return c;
    if (!strncmp(c, "<<=", 3) || !strncmp(c, ">>=", 3) || !strncmp(c, "...", 3))
        return c + 3;
    bool is_pair = (c[1] == '=' && strchr("+-*/%&|^<>=!", *c)) ||
                   (c[1] == *c && strchr("+-&|<>", *c)) || (*c == '-' && c[1] == '>');
    return c + 1 + is_pair;
}

static const char *skip_pragmas(const char *c, span *pragmas) {
    for (;;) {
        c += strspn(c, " \t\r\n");
        if (*c != '#')
            return c;
        if (!pragmas->begin)
            pragmas->begin = c;
        c = pragmas->end = c + strcspn(c, "\n");
    }
}

const char *tokens_find_long_chain(const char *source, int most) {
    enum { LEVELS = 64 };
    int counts[LEVELS] = {0};
    unsigned depth = 0;
    for (const char *c = source, *end; *c; c = end) {
        tw_lexeme each = tw_lexeme_at(c);
        end = tw_lexeme_is_blank(each) ? each.end : token_end(c);
        depth += (strchr("([{", *c) != NULL) - (strchr(")]}", *c) != NULL);
        int *count = &counts[depth % LEVELS];
        if (strchr("([{,;#", *c))
            *count = 0;
        else if (end == c + 1 && strchr("+-*/", *c) && ++*count > most)
            return c;
    }
    return NULL;
}

token_list tokens_split(tw_arena *arena, const char *text) {
    token_list tokens = {0};
    int open = -1; /* until it is closed, a bracket's partner is the bracket around it */
    for (const char *c = text;;) {
        token *t = TW_APPEND(arena, tokens.items, tokens.count);
        int here = t->partner = tokens.count - 1;
        t->text.begin = t->text.end = c = skip_pragmas(c, &t->pragmas);
        if (!*c)
            break;
        if (strchr("([{", *c)) {
            t->partner = open;
            open = here;
        } else if (strchr(")]}", *c) && open >= 0) {
            t->partner = open;
            open = tokens.items[open].partner;
            tokens.items[t->partner].partner = here;
        }
        t->text.end = c = token_end(c);
    }
    tokens.count--;
    while (open >= 0) {
        int outer = tokens.items[open].partner;
        tokens.items[open].partner = open;
        open = outer;
    }
    return tokens;
}

const char *tokens_find_word(const char *text, const char *end, const char *word) {
    size_t length = strlen(word);
    end = end ? end : text + strlen(text);
    for (const char *c = text; (c = memmem(c, end - c, word, length)); c++)
        if ((c == text || !tw_is_in_word(c[-1])) &&
            (c + length == end || !tw_is_in_word(c[length])))
            return c;
    return NULL;
}

bool token_is(const token *t, const char *text) {
    size_t length = t->text.end - t->text.begin;
    return !strncmp(t->text.begin, text, length) && !text[length];
}

int tokens_find(const token_list *tokens, int start, const char *marks) {
    int k = start;
    for (; k < tokens->count; k = tokens->items[k].partner + 1) {
        const token *t = &tokens->items[k];
        if (t->partner < k || (t->text.end - t->text.begin == 1 && strchr(marks, *t->text.begin)))
            break;
    }
    return k;
}
