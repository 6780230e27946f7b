/* One line of progress on standard error, only if that is a terminal. For the main thread. */
#ifndef TW_REPORT_PROGRESS_H
#define TW_REPORT_PROGRESS_H

#include <stdbool.h>

/* Replaces the line. It may hold text from outside. */
__attribute__((format(printf, 1, 2))) void tw_progress_show(const char *format, ...);

/* Whether the line is old enough to be worth replacing. Ask before each update from a loop. */
bool tw_progress_due(void);

/* Erases the line. Call it before printing anything else. */
void tw_progress_clear(void);

#endif
