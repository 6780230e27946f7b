/* The helpers that go at the top of the output. Each is a file of helpers/, with a guard. */
#ifndef TW_LOOPS_PROLOGUE_H
#define TW_LOOPS_PROLOGUE_H

#include "loops/model/names.h"
#include "loops/rewrite/frame/style.h"

typedef unsigned tw_helper_set;

/* What the helpers define, and what a source file has of that. */
typedef struct tw_helpers {
    int name_count;
    struct tw_helper_name {
        const char *text;
        int helper;
        bool is_guard, is_in_source;
    } * names;
    tw_helper_set present; /* from an earlier rewriting */
} tw_helpers;

tw_helpers tw_find_helpers(tw_arena *arena, const char *source);

/* Those that a text uses, with those that they use. */
tw_helper_set tw_helpers_for(const tw_helpers *helpers, const char *text);

/* Null, or a name of these helpers that the user's code has for something else. */
const char *tw_helper_clash(const tw_helpers *helpers, tw_helper_set used, const tw_names *visible);

/* Whether a function of the source is one of the helpers. */
bool tw_is_helper(const tw_helpers *helpers, const char *function);

/* After a byte-order mark and the comments that are about the whole file. */
size_t tw_prologue_place(const char *source);

/* It writes nothing if the source has all that is used. */
void tw_write_prologue(tw_writer *out, const tw_style *style, const tw_helpers *helpers,
                       tw_helper_set used, const tw_names *macros);

#endif
