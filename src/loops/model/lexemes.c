#include "loops/model/lexemes.h"

#include <string.h>

int tw_newline_bytes(const char *text) {
    return *text == '\r' ? 1 + (text[1] == '\n') : *text == '\n';
}

/* Compilers allow spaces after the backslash. */
static size_t continuation_bytes(const char *text) {
    if (*text != '\\')
        return 0;
    size_t before = 1 + strspn(text + 1, " \t"), newline = tw_newline_bytes(text + before);
    return newline ? before + newline : 0;
}

bool tw_is_in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (unsigned char)c >= 0x80;
}

/* Up to the line's end, or to just after a closing quote, if one is given. */
static const char *rest_of_line(const char *at, char quote) {
    while (*at && !tw_newline_bytes(at)) {
        if (*at == quote)
            return at + 1;
        size_t continuation = continuation_bytes(at);
        at += continuation ? continuation : 1U + (quote && *at == '\\' && at[1]);
    }
    return at;
}

tw_lexeme tw_lexeme_at(const char *text) {
    if (!*text)
        return (tw_lexeme){TW_LEXEME_END, text, text};
    if (tw_newline_bytes(text))
        return (tw_lexeme){TW_LEXEME_NEWLINE, text, text + tw_newline_bytes(text)};
    size_t spaces = strspn(text, " \t\f\v");
    spaces += continuation_bytes(text + spaces);
    if (spaces)
        return (tw_lexeme){TW_LEXEME_SPACE, text, text + spaces};
    if (!strncmp(text, "//", 2))
        return (tw_lexeme){TW_LEXEME_COMMENT, text, rest_of_line(text, '\0')};
    if (!strncmp(text, "/*", 2)) {
        const char *close = strstr(text + 2, "*/");
        return (tw_lexeme){TW_LEXEME_COMMENT, text, close ? close + 2 : text + strlen(text)};
    }
    if (*text == '"' || *text == '\'')
        return (tw_lexeme){TW_LEXEME_LITERAL, text, rest_of_line(text + 1, *text)};
    const char *end = text;
    while (tw_is_in_word(*end))
        end++;
    return end > text ? (tw_lexeme){TW_LEXEME_WORD, text, end}
                      : (tw_lexeme){TW_LEXEME_SIGN, text, text + 1};
}

bool tw_lexeme_is(tw_lexeme lexeme, const char *text) {
    size_t length = lexeme.end - lexeme.begin;
    return !strncmp(lexeme.begin, text, length) && !text[length];
}

tw_lexeme tw_next_code(const char *text) {
    bool is_in_directive = false;
    tw_lexeme each = tw_lexeme_at(text);
    for (; each.kind != TW_LEXEME_END; each = tw_lexeme_at(each.end)) {
        is_in_directive = (is_in_directive && each.kind != TW_LEXEME_NEWLINE) || *each.begin == '#';
        if (!is_in_directive && !tw_lexeme_is_blank(each))
            break;
    }
    return each;
}

const char *tw_after_brackets(const char *opening) {
    const char *end = opening, closing = *opening == '(' ? ')' : '}';
    int depth = 0;
    do {
        tw_lexeme each = tw_next_code(end);
        depth += (*each.begin == *opening) - (*each.begin == closing);
        end = each.end;
    } while (depth && *end);
    return end;
}

bool tw_mentions(const char *text, const char *name) {
    if (!strstr(text, name))
        return false;
    TW_FOR_LEXEMES(each, text) {
        if (tw_lexeme_is(each, name))
            return true;
    }
    return false;
}
