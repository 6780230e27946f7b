/* Reading the name of an input, piece by piece. Each call moves *rest past what it finds. */
#ifndef TW_BENCH_HARNESS_NAMES_H
#define TW_BENCH_HARNESS_NAMES_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline bool tw_name_skip(const char **rest, const char *word) {
    const bool found = strncmp(*rest, word, strlen(word)) == 0;
    *rest += found ? strlen(word) : 0;
    return found;
}

static inline bool tw_name_count(const char **rest, int64_t least, int64_t most, int64_t *count) {
    if (!isdigit((unsigned char)**rest))
        return false;
    char *end;
    *count = strtoll(*rest, &end, 10);
    *rest = end;
    return *count >= least && *count <= most;
}

#endif
