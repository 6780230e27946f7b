#include "loops/inputs.h"

#include "harness/settings.h"
#include "loops/sources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILE_BYTES = 1 << 20 };

static tw_status from_corpus(int position, tw_kernel_input *input) {
    const tw_source *source = &tw_corpus_sources[position];
    input->half = tw_half_of(position);
    return tw_kernel_from_text(source->name, source->text, &input->kernel);
}

static tw_status from_name(const char *name, tw_kernel_input *input) {
    const tw_text file_name = tw_text_of("%s.c", name);
    for (int position = 0; tw_corpus_sources[position].name; position++)
        if (strcmp(tw_corpus_sources[position].name, file_name.text) == 0)
            return from_corpus(position, input);
    return tw_fail(
        TW_BAD_INPUT,
        "'%s' is neither a C file nor a kernel of the corpus; docs/benchmarks.md lists those",
        name);
}

static tw_status read_text(const char *path, char text[MOST_FILE_BYTES + 1]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(errno));
    const size_t bytes = fread(text, 1, MOST_FILE_BYTES, file);
    const int error = ferror(file) ? errno : bytes == MOST_FILE_BYTES ? EFBIG : 0;
    fclose(file);
    text[bytes] = '\0';
    return error ? tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(error)) : TW_OK;
}

static tw_status from_file(const char *path, tw_kernel_input *input) {
    input->half = "own";
    if (!(input->file_path = realpath(path, NULL)))
        return tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(errno));
    if (!(input->file_text = malloc(MOST_FILE_BYTES + 1)))
        return tw_fail_memory("a kernel");
    tw_status status = read_text(path, input->file_text);
    if (status == TW_OK)
        status = tw_kernel_from_text(path, input->file_text, &input->kernel);
    input->kernel.path = input->file_path;
    return status;
}

/* Where the sizes start: after the last ".c" that ends a part of the operand, or else at its first
 * slash. */
static size_t name_length(const char *operand, bool *is_file) {
    size_t length = strcspn(operand, "/");
    *is_file = false;
    for (const char *at = operand; (at = strstr(at, ".c")); at++)
        if (at[2] == '/' || at[2] == '\0') {
            *is_file = true;
            length = at + 2 - operand;
        }
    return length;
}

static tw_status from_operand(const char *operand, tw_kernel_input *input) {
    bool is_file;
    const size_t length = name_length(operand, &is_file);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, operand);
    const tw_status status = is_file ? from_file(name, input) : from_name(name, input);
    input->changes = operand + length;
    input->is_resized = operand[length] != '\0';
    return status == TW_OK ? tw_kernel_resize(&input->kernel, operand + length) : status;
}

tw_status tw_kernel_inputs_read(char *const *operands, int count, tw_kernel_inputs *inputs) {
    int total = count;
    while (count == 0 && tw_corpus_sources[total].name)
        total++;
    *inputs = (tw_kernel_inputs){.items = calloc(total + 1, sizeof *inputs->items)};
    tw_status status = inputs->items ? TW_OK : tw_fail_memory("the kernels");
    for (; inputs->count < total && status == TW_OK; inputs->count++) {
        tw_kernel_input *input = &inputs->items[inputs->count];
        status = count ? from_operand(operands[inputs->count], input)
                       : from_corpus(inputs->count, input);
    }
    return status;
}

void tw_kernel_inputs_free(tw_kernel_inputs *inputs) {
    for (int i = 0; i < inputs->count; i++) {
        free(inputs->items[i].file_path);
        free(inputs->items[i].file_text);
    }
    free(inputs->items);
    *inputs = (tw_kernel_inputs){0};
}

bool tw_kernel_is_selected(const char *list, const tw_kernel *kernel, const char *half,
                           const char *origin) {
    return tw_is_selected(list, kernel->function) || tw_is_selected(list, half) ||
           tw_is_selected(list, origin) || tw_is_selected(list, tw_kernel_name(kernel).text);
}

bool tw_input_is_chosen(const char *list, const tw_kernel_input *input) {
    return tw_kernel_is_selected(list, &input->kernel, input->half, tw_origin_of(input));
}
