#include "cli/suggest.h"

#include "base/arithmetic.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether so many insertions, deletions, replacements or swaps of neighbours turn a into b. */
static bool is_within(const char *a, const char *b, int edits) {
    for (; *a && same_letter(*a, *b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    if (edits-- == 0)
        return false;
    bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return is_within(a + 1, b, edits) || is_within(a, b + 1, edits) ||
           is_within(a + 1, b + 1, edits) || (swapped && is_within(a + 2, b + 2, edits));
}

void cli_consider(cli_suggestion *suggestion, const char *word) {
    const char *typed = suggestion->typed;
    int64_t shorter = tw_min(strlen(typed), strlen(word));
    int allowed = (int)tw_min(shorter / 3, 2);
    int distance = 0;
    while (distance <= allowed && !is_within(typed, word, distance))
        distance++;
    /* As in "max-iter" for "max-iterations", and "tolerance" for "tol". */
    bool same_start = shorter >= 2 && strncasecmp(typed, word, shorter) == 0;
    if ((distance <= allowed || same_start) &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}

tw_text cli_did_you_mean(const cli_suggestion *suggestion, const char *prefix) {
    if (!suggestion->best)
        return (tw_text){""};
    return tw_text_of("; did you mean '%s%s'?", prefix, suggestion->best);
}
