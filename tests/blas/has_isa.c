/* Succeeds if this processor runs the instruction set that TILEWRIGHT_ISA names. */
#include "tilewright.h"

int main(void) { return tw_machine_describe(&(tw_machine){0}) != TW_OK; }
