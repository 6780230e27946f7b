#include "sparse/encodings/encoding.h"

void tw_sort_by_key(const int32_t *keys, int32_t count, int32_t key_count, int32_t *order,
                    int32_t *firsts) {
    memset(firsts, 0, (key_count + 1) * sizeof *firsts);
    for (int32_t i = 0; i < count; i++)
        firsts[keys[i]]++;
    for (int32_t key = 1; key <= key_count; key++)
        firsts[key] += firsts[key - 1];
    for (int32_t i = count - 1; i >= 0; i--)
        order[--firsts[keys[i]]] = i;
}
