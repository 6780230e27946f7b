/* C text with holes. A tab at the start of a line is one level of indentation. */
#ifndef TW_LOOPS_CODE_H
#define TW_LOOPS_CODE_H

#include "loops/model/arena.h"

typedef enum tw_piece_kind {
    TW_PIECE_TEXT,
    TW_PIECE_PLACE, /* takes an lvalue: an element of an array, or a variable that stands for it */
    TW_PIECE_TERM,  /* takes any sum of type long long, without brackets */
    TW_PIECE_FACTOR /* takes the same, in brackets unless it is a name or a number */
} tw_piece_kind;

typedef struct tw_piece {
    tw_piece_kind kind;
    const char *text;
    int number; /* of a hole: which place, or which integer */
} tw_piece;

typedef struct tw_code {
    int count;
    tw_piece *pieces;
} tw_code;

/* `places` may be null if the code has no such holes. */
const char *tw_code_fill(tw_arena *arena, tw_code code, const char *const *places,
                         const char *const *integers);

#endif
