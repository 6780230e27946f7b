/* A slider and a button that step through frames. Without scripts they stay hidden.
 *
 * They belong in a <figure class="player">. Its first <use> shows one of its <g data-caption="...">
 * elements, and its <figcaption> gets that one's caption. */
#ifndef TW_REPORT_HTML_PLAYER_H
#define TW_REPORT_HTML_PLAYER_H

#include <stdio.h>

void tw_player_controls(FILE *page, int frames, int shown);

/* Once, after the last player. */
void tw_player_script(FILE *page);

#endif
