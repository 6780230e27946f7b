#include "cli/transport/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Any thread may get the signal. */
static atomic_bool interrupted;

static void note_signal(int number) {
    (void)number;
    interrupted = true;
}

void cli_catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        /* What nohup or a shell has set to be ignored stays so. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &noting, NULL);
    }
}

bool cli_is_interrupted(void) { return interrupted; }
