#include "report/progress.h"

#include "base/clock.h"
#include "report/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double REFRESH_SECONDS = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

static double shown_at;
static bool is_shown;

static bool has_terminal(void) {
    static int answer = -1;
    if (answer < 0) {
        const char *kind = getenv("TERM");
        answer = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    }
    return answer;
}

/* A line that wrapped could not be erased. */
static int usable_columns(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col ? size.ws_col : 80) - 1;
}

bool tw_progress_due(void) { return has_terminal() && tw_seconds() - shown_at >= REFRESH_SECONDS; }

void tw_progress_show(const char *format, ...) {
    if (!has_terminal())
        return;
    tw_text line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    fputs(ERASE_LINE, stderr);
    tw_write_printable(stderr, line.text, usable_columns());
    fflush(stderr);
    shown_at = tw_seconds();
    is_shown = true;
}

void tw_progress_clear(void) {
    if (is_shown) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
    is_shown = false;
}
