/* The kernels of a run: the whole corpus, or those that the command line gives. */
#ifndef TW_BENCH_LOOPS_INPUTS_H
#define TW_BENCH_LOOPS_INPUTS_H

#include "loops/kernel.h"

typedef struct tw_kernel_input {
    tw_kernel kernel;
    const char *half;    /* the same for a kernel of the corpus however it is chosen; else "own" */
    bool is_resized;     /* so it is run at those sizes alone */
    const char *changes; /* of the sizes, as in "/n=300"; may be null */
    char *file_path, *file_text; /* of the user's own */
} tw_kernel_input;

typedef struct tw_kernel_inputs {
    int count;
    tw_kernel_input *items;
} tw_kernel_inputs;

static inline const char *tw_origin_of(const tw_kernel_input *input) {
    return input->is_resized ? "given" : "listed";
}

/* An operand is a name in the corpus or a C file, and then any sizes: "lu/n=300", "my/sweep.c".
 * Free the inputs even if this fails. */
tw_status tw_kernel_inputs_read(char *const *operands, int count, tw_kernel_inputs *inputs);
void tw_kernel_inputs_free(tw_kernel_inputs *inputs);

/* By its name with or without sizes, its half, or `origin`. */
bool tw_kernel_is_selected(const char *list, const tw_kernel *kernel, const char *half,
                           const char *origin);

/* The same, for an input at its first sizes. */
bool tw_input_is_chosen(const char *list, const tw_kernel_input *input);

#endif
