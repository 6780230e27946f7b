#include "loops/model/code.h"

#include <ctype.h>
#include <string.h>

static bool is_word(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

static const char *piece_text(tw_arena *arena, const tw_piece *piece, const char *const *places,
                              const char *const *integers) {
    if (piece->kind == TW_PIECE_TEXT)
        return piece->text;
    if (piece->kind == TW_PIECE_PLACE)
        return places[piece->number];
    const char *integer = integers[piece->number];
    return piece->kind == TW_PIECE_TERM || is_word(integer)
               ? integer
               : tw_arena_print(arena, "(%s)", integer);
}

const char *tw_code_fill(tw_arena *arena, tw_code code, const char *const *places,
                         const char *const *integers) {
    const char **parts = TW_NEW(arena, const char *, code.count);
    size_t length = 0;
    for (int k = 0; k < code.count; k++) {
        parts[k] = piece_text(arena, &code.pieces[k], places, integers);
        length += strlen(parts[k]);
    }
    char *text = TW_NEW(arena, char, length + 1), *end = text;
    for (int k = 0; k < code.count; k++)
        end = stpcpy(end, parts[k]);
    return text;
}
