#include "loops/kernel.h"

#include "harness/names.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool tw_next_directive(const char **at, const char *key, int *length) {
    const tw_text opening = tw_text_of("// %s:", key);
    for (const char *line = *at; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (tw_name_skip(&line, opening.text)) {
            *at = line;
            *length = (int)strcspn(line, "\r\n");
            return true;
        }
    }
    return false;
}

const char *tw_size_variable(const tw_kernel_size *size) {
    const char *start = size->name + strlen(size->name);
    while (start > size->name && strchr(NAME_LETTERS, start[-1]))
        start--;
    return start;
}

bool tw_size_is_macro(const tw_kernel_size *size) { return isupper((unsigned char)*size->name); }

int tw_kernel_macros(const tw_kernel *kernel, tw_text flags[TW_MAX_KERNEL_SIZES]) {
    int count = 0;
    for (const tw_kernel_size *size = kernel->sizes; size < kernel->sizes + kernel->size_count;
         size++)
        if (tw_size_is_macro(size))
            flags[count++] = tw_text_of("-D%s=%lld", size->name, (long long)size->value);
    return count;
}

/* NAME=VALUE */
static bool read_size(const char **rest, tw_kernel_size *size) {
    const size_t length = strspn(*rest, NAME_LETTERS ".->");
    if (length == 0 || length >= sizeof size->name)
        return false;
    snprintf(size->name, sizeof size->name, "%.*s", (int)length, *rest);
    *rest += length;
    return tw_name_skip(rest, "=") && tw_name_count(rest, 1, INT32_MAX, &size->value);
}

static bool read_sizes(const char *line, int length, tw_kernel *kernel) {
    const char *rest = line;
    kernel->size_count = 0;
    while ((rest += strspn(rest, " \t")) < line + length)
        if (kernel->size_count == TW_MAX_KERNEL_SIZES ||
            !read_size(&rest, &kernel->sizes[kernel->size_count++]))
            return false;
    return true;
}

bool tw_kernel_use_listed_sizes(tw_kernel *kernel, int index) {
    const char *line = kernel->text;
    for (int length; tw_next_directive(&line, "sizes", &length);)
        if (index-- == 0)
            return read_sizes(line, length, kernel);
    return false;
}

void tw_kernel_use_large_sizes(tw_kernel *kernel) {
    const char *line = kernel->text;
    int length;
    if (tw_next_directive(&line, "large", &length))
        read_sizes(line, length, kernel);
}

bool tw_kernel_has_reuse(const tw_kernel *kernel) {
    const char *line = kernel->text;
    int length;
    if (!tw_next_directive(&line, "reuse", &length))
        return true;
    line += strspn(line, " \t");
    return !tw_name_skip(&line, "none");
}

static int line_number(const char *text, const char *at) {
    int number = 1;
    for (; text < at; text++)
        number += *text == '\n';
    return number;
}

static tw_status check_sizes(const char *file_name, const char *key, tw_kernel kernel) {
    const char *line = kernel.text;
    for (int length; tw_next_directive(&line, key, &length);)
        if (!read_sizes(line, length, &kernel))
            return tw_fail(TW_BAD_INPUT, "%s:%d: sizes are up to %d words such as n=100", file_name,
                           line_number(kernel.text, line), TW_MAX_KERNEL_SIZES);
    return TW_OK;
}

tw_status tw_kernel_from_text(const char *file_name, const char *text, tw_kernel *kernel) {
    const char *slash = strrchr(file_name, '/'), *stem = slash ? slash + 1 : file_name;
    const size_t letters = strspn(stem, NAME_LETTERS);
    if (letters == 0 || letters >= sizeof kernel->function || strcmp(stem + letters, ".c") != 0)
        return tw_fail(TW_BAD_INPUT, "%s: a kernel's file must be named FUNCTION.c", file_name);
    *kernel = (tw_kernel){.text = text};
    memcpy(kernel->function, stem, letters);
    if (check_sizes(file_name, "sizes", *kernel) != TW_OK ||
        check_sizes(file_name, "large", *kernel) != TW_OK)
        return TW_BAD_INPUT;
    if (!tw_kernel_use_listed_sizes(kernel, 0))
        return tw_fail(TW_BAD_INPUT, "%s: a kernel needs a line such as '// sizes: n=100'",
                       file_name);
    return TW_OK;
}

static bool set_size(tw_kernel *kernel, const tw_kernel_size *change) {
    for (int i = 0; i < kernel->size_count; i++)
        if (strcmp(tw_size_variable(&kernel->sizes[i]), change->name) == 0) {
            kernel->sizes[i].value = change->value;
            return true;
        }
    return false;
}

tw_status tw_kernel_resize(tw_kernel *kernel, const char *changes) {
    tw_kernel_size change;
    for (const char *rest = changes; *rest;)
        if (!tw_name_skip(&rest, "/") || !read_size(&rest, &change) || !set_size(kernel, &change))
            return tw_fail(TW_BAD_INPUT, "'%s' does not give sizes of %s, as in %s", changes,
                           kernel->function, tw_kernel_name(kernel).text);
    return TW_OK;
}

tw_text tw_kernel_name(const tw_kernel *kernel) {
    tw_text name = tw_text_of("%s", kernel->function);
    for (int i = 0; i < kernel->size_count; i++)
        name = tw_text_of("%s/%s=%lld", name.text, tw_size_variable(&kernel->sizes[i]),
                          (long long)kernel->sizes[i].value);
    return name;
}
