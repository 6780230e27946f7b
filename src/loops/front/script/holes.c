/* A hole is a byte for its kind, its number, and a closing byte. No C has such bytes outside
 * literals, where clang prints them as escapes. */
#include "loops/front/script/scribe.h"

#include <stdlib.h>
#include <string.h>

static const char openers[] = {TW_PIECE_PLACE, TW_PIECE_TERM, TW_PIECE_FACTOR, 0};

const char *hole_text(tw_arena *arena, tw_piece_kind kind, int number) {
    return tw_arena_print(arena, "%c%d\4", kind, number);
}

tw_code holes_split(tw_arena *arena, const char *text) {
    tw_code code = {0};
    while (*text) {
        int length = (int)strcspn(text, openers);
        tw_piece *piece = TW_APPEND(arena, code.pieces, code.count);
        if (length)
            *piece = (tw_piece){TW_PIECE_TEXT, tw_arena_print(arena, "%.*s", length, text), 0};
        else
            *piece = (tw_piece){(tw_piece_kind)*text, NULL, (int)strtol(text + 1, NULL, 10)};
        text = length ? text + length : strchr(text, '\4') + 1;
    }
    return code;
}
