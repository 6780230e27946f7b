/* The command line that clang parses a file with. */
#ifndef TW_LOOPS_FRONT_FLAGS_H
#define TW_LOOPS_FRONT_FLAGS_H

#include "loops/model/model.h"

typedef struct string_list {
    int count;
    const char **items;
} string_list;

struct parser;

/* Fills the parser's flags from compile_commands.json and the options. */
tw_status flags_gather(struct parser *p, const tw_analysis_options *options);

void flags_add(struct parser *p, const char *flag);

#endif
