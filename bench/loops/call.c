#include "loops/call.h"

#include <stdlib.h>
#include <string.h>

/* The type is the first word, and the arrays are the others. */
static void write_statics(const char *text, FILE *out) {
    for (int length; tw_next_directive(&text, "static", &length);) {
        tw_text words = tw_text_of("%.*s", length, text);
        char *rest;
        const char *type = strtok_r(words.text, " \t,", &rest);
        for (const char *array; type && (array = strtok_r(NULL, " \t,", &rest));)
            fprintf(out, "    DRIVER_STATIC(%s, %s);\n", type, array);
    }
}

/* Each argument gets a variable, so that the arrays are made in order and ahead of the clock.
 * Returns their number. */
static int write_arguments(const char *text, FILE *out) {
    int count = 0, depth = 0;
    bool is_open = false;
    for (int length; tw_next_directive(&text, "call", &length);)
        for (const char *at = text; at < text + length; at++) {
            if (!is_open && *at == ' ')
                continue;
            if (!is_open)
                fprintf(out, "    __auto_type driver_argument%d = ", count++);
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
            is_open = *at != ',' || depth > 0;
            if (is_open)
                fputc(*at, out);
            else
                fputs(";\n", out);
        }
    if (is_open)
        fputs(";\n", out);
    return count;
}

char *tw_kernel_call(const tw_kernel *kernel) {
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    fputs("#include \"driver.h\"\n\nvoid driver_call(void) {\n", out);
    for (int i = 0; i < kernel->size_count; i++)
        if (!tw_size_is_macro(&kernel->sizes[i]))
            fprintf(out, "    const long %s = %lld;\n", tw_size_variable(&kernel->sizes[i]),
                    (long long)kernel->sizes[i].value);
    write_statics(kernel->text, out);
    const int count = write_arguments(kernel->text, out);
    fprintf(out, "    DRIVER_CALL(%s, (", kernel->function);
    for (int i = 0; i < count; i++)
        fprintf(out, "%sdriver_argument%d", i ? ", " : "", i);
    fputs("));\n}\n", out);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}
