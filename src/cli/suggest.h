/* Guessing which word a typo was meant to be. */
#ifndef TW_CLI_SUGGEST_H
#define TW_CLI_SUGGEST_H

#include "report/text.h"

typedef struct cli_suggestion {
    const char *typed;
    const char *best; /* null until a word is close enough */
    int distance;
} cli_suggestion;

void cli_consider(cli_suggestion *suggestion, const char *word);

/* "; did you mean 'PREFIXword'?", or nothing. */
tw_text cli_did_you_mean(const cli_suggestion *suggestion, const char *prefix);

#endif
