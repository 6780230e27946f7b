#include "sparse/encodings/encoding.h"

const tw_encoding_methods *const tw_encodings[TW_ENCODING_COUNT] = {
    [TW_ENCODING_SLICES] = &tw_slices,
    [TW_ENCODING_DIAGONALS] = &tw_diagonals,
    [TW_ENCODING_BLOCKS] = &tw_blocks,
    [TW_ENCODING_CBCOO] = &tw_bitmaps,
};

const char *tw_encoding_name(tw_encoding encoding) {
    if ((unsigned)encoding >= TW_ENCODING_COUNT)
        return "unknown";
    return encoding == TW_ENCODING_AUTO ? "auto" : tw_encodings[encoding]->name;
}
