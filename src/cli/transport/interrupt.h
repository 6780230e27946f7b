/* Ctrl-C and its like, caught so that a run can say what became of its output. */
#ifndef TW_CLI_TRANSPORT_INTERRUPT_H
#define TW_CLI_TRANSPORT_INTERRUPT_H

#include <stdbool.h>

/* A second signal of the same kind ends the process at once. */
void cli_catch_interrupts(void);
bool cli_is_interrupted(void);

#endif
