/* C text in pieces: enough to tell names from comments and strings. */
#ifndef TW_LOOPS_LEXEMES_H
#define TW_LOOPS_LEXEMES_H

#include <stdbool.h>

typedef enum tw_lexeme_kind {
    TW_LEXEME_END,
    TW_LEXEME_SPACE, /* with any backslash that continues the line */
    TW_LEXEME_NEWLINE,
    TW_LEXEME_COMMENT,
    TW_LEXEME_LITERAL, /* in quotes */
    TW_LEXEME_WORD,    /* a name or a number */
    TW_LEXEME_SIGN     /* one character */
} tw_lexeme_kind;

typedef struct tw_lexeme {
    tw_lexeme_kind kind;
    const char *begin, *end;
} tw_lexeme;

tw_lexeme tw_lexeme_at(const char *text);

#define TW_FOR_LEXEMES(each, text)                                                                 \
    for (tw_lexeme each = tw_lexeme_at(text); (each).kind != TW_LEXEME_END;                        \
         (each) = tw_lexeme_at((each).end))

bool tw_lexeme_is(tw_lexeme lexeme, const char *text);

static inline bool tw_lexeme_is_blank(tw_lexeme lexeme) {
    return lexeme.kind >= TW_LEXEME_SPACE && lexeme.kind <= TW_LEXEME_COMMENT;
}

/* The next lexeme that is neither blank nor in a directive. */
tw_lexeme tw_next_code(const char *text);

/* What follows the partner of a ( or a {. */
const char *tw_after_brackets(const char *opening);

/* Whether a name occurs outside comments and strings. */
bool tw_mentions(const char *text, const char *name);

bool tw_is_in_word(char c);

/* 2 for CR LF, 1 for either alone, else 0. */
int tw_newline_bytes(const char *text);

#endif
