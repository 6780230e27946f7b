/* The tokens of C as clang prints it: no comments, no macros, and each pragma on one line. */
#ifndef TW_LOOPS_FRONT_TOKENS_H
#define TW_LOOPS_FRONT_TOKENS_H

#include "loops/front/syntax.h"
#include "loops/model/lexemes.h"

typedef struct token {
    span text;
    span pragmas; /* the lines just before it */
    int partner;  /* of a bracket, the one that matches; of any other token, itself */
} token;

typedef struct token_list {
    int count;
    token *items; /* an empty one follows the last */
} token_list;

token_list tokens_split(tw_arena *arena, const char *text);

/* In source as it is written: where an expression passes `most` arithmetic operators in a row, not
 * counting those in brackets. Null if none does. */
const char *tokens_find_long_chain(const char *source, int most);

/* Where a text has a whole word, or null. A null `end` is that of the string. */
const char *tokens_find_word(const char *text, const char *end, const char *word);

bool token_is(const token *t, const char *text);

/* The first token from `start` that is one of the characters `marks` and is in no further
 * brackets. Failing that, the bracket that closes around `start`, or the end. */
int tokens_find(const token_list *tokens, int start, const char *marks);

#endif
