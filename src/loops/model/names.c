#include "loops/model/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int compare_to_entry(const void *name, const void *entry) {
    return strcmp(name, *(const char *const *)entry);
}

bool tw_name_is_taken(const tw_names *names, const char *name) {
    for (; names; names = names->outer) {
        if (names->name && !strcmp(names->name, name))
            return true;
        if (names->table_count &&
            bsearch(name, names->table, names->table_count, sizeof *names->table, compare_to_entry))
            return true;
    }
    return false;
}

/* Each run of other characters becomes one underscore, or none at either end. */
static const char *as_identifier(tw_arena *arena, const char *stem) {
    char *name = TW_NEW(arena, char, strlen(stem) + 1), *end = name;
    bool has_gap = false;
    for (const unsigned char *c = (const unsigned char *)stem; *c; c++) {
        bool belongs = isalpha(*c) || *c == '_' || *c >= 0x80 || (isdigit(*c) && end > name);
        if (belongs && has_gap)
            *end++ = '_';
        if (belongs)
            *end++ = (char)*c;
        has_gap = !belongs && end > name;
    }
    return *name ? name : "value";
}

const char *tw_take_name(tw_arena *arena, const tw_names **names, const char *stem) {
    const char *name = stem = as_identifier(arena, stem);
    for (int attempt = 1; tw_name_is_taken(*names, name); attempt++)
        name = attempt == 1 ? tw_arena_print(arena, "%s_", stem)
                            : tw_arena_print(arena, "%s_%d", stem, attempt);
    tw_names *longer = TW_NEW(arena, tw_names, 1);
    *longer = (tw_names){.name = name, .outer = *names};
    *names = longer;
    return name;
}
