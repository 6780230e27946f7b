/* The optional allocator of fields. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "tilewright/stencil.h"

#include <stdatomic.h>
#include <string.h>

enum { LINE = TW_ALIGNMENT, SHIFTS = 16, SHIFT_LINES = 89 };

/* An odd number of cache lines visits every set before it repeats one. */
static int64_t padded(int64_t bytes) { return (tw_divide_up(bytes, LINE) | 1) * LINE; }

/* Huge pages would start all arrays in the same set, so each starts a little further into its
 * block. The block's address is kept just before the array. */
static void *allocate_level(int64_t bytes) {
    static _Atomic unsigned arrays;
    const int64_t shift = LINE + (int64_t)(arrays++ % SHIFTS) * SHIFT_LINES * LINE;
    char *block = tw_allocate_zeroed(bytes + shift, 1);
    if (block)
        memcpy(block + shift - sizeof block, &block, sizeof block);
    return block ? block + shift : NULL;
}

tw_status tw_field_allocate(tw_field *field, tw_precision precision, const int64_t size[3],
                            int levels) {
    if (!field || !size || levels < 1 || levels > 3 || (unsigned)precision > TW_SINGLE)
        return tw_fail(TW_BAD_INPUT, "a field needs a size, a precision, and 1 to 3 levels");
    *field = (tw_field){0};
    if (size[0] < 1 || size[1] < 0 || size[2] < 0)
        return tw_fail(TW_BAD_INPUT, "a field cannot be %lld x %lld x %lld", (long long)size[0],
                       (long long)size[1], (long long)size[2]);
    if ((double)(size[0] + 32) * (double)tw_max(size[1], 1) * (double)tw_max(size[2], 1) > 0x1p56)
        return tw_fail_memory("a field");
    const int64_t real = (int64_t)tw_precision_bytes(precision), row = padded(size[0] * real);
    const int64_t plane = padded(row * tw_max(size[1], 1));
    *field = (tw_field){.strides = {1, row / real, plane / real}};
    for (int level = 0; level < levels; level++) {
        if (!(field->levels[level] = allocate_level(plane * tw_max(size[2], 1)))) {
            tw_field_free(field);
            return tw_fail_memory("a field");
        }
    }
    return TW_OK;
}

void tw_field_free(tw_field *field) {
    for (int level = 0; field && level < 3 && field->levels[level]; level++) {
        void *block;
        memcpy(&block, (char *)field->levels[level] - sizeof block, sizeof block);
        tw_free(block);
        field->levels[level] = NULL;
    }
}
