#include "loops/workshop.h"

#include "io/output.h"
#include "loops/call.h"
#include "loops/process.h"
#include "loops/sources.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each of two texts of flags holds at most half as many words as bytes. */
enum { MOST_ARGUMENTS = 16 + TW_MAX_KERNEL_SIZES + sizeof(tw_text) };

tw_path tw_path_in(const char *folder, const char *name) {
    tw_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, tw_text_of("%s", name).text);
    return path;
}

static tw_status write_file(const char *path, const char *text) {
    return tw_output_save(path, text, strlen(text));
}

tw_status tw_workshop_open(const char *kept_folder, uint64_t seed, double patience,
                           tw_workshop *workshop) {
    *workshop = (tw_workshop){.flags = "", .seed = seed, .patience = patience};
    const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
    char fresh[PATH_MAX];
    snprintf(fresh, sizeof fresh, "%s/tilewright-XXXXXX", parent);
    if (!mkdtemp(fresh) || !realpath(fresh, workshop->folder)) {
        *workshop->folder = '\0';
        return tw_fail(TW_IO_ERROR, "cannot make a folder in %s: %s", parent, strerror(errno));
    }
    workshop->results_folder = kept_folder ? kept_folder : workshop->folder;
    if (kept_folder && mkdir(kept_folder, 0777) != 0 &&
        (errno != EEXIST || access(tw_path_in(kept_folder, ".").text, W_OK) != 0))
        return tw_fail(TW_IO_ERROR, "cannot keep counts in %s: %s", kept_folder, strerror(errno));
    tw_status status = TW_OK;
    for (const tw_source *file = tw_driver_sources; file->name && status == TW_OK; file++)
        status = write_file(tw_workshop_path(workshop, file->name).text, file->text);
    return status;
}

void tw_workshop_close(const tw_workshop *workshop) {
    DIR *folder = *workshop->folder ? opendir(workshop->folder) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(workshop->folder);
}

tw_tool tw_find_tool(const char *program, const char *package, double patience) {
    tw_tool tool;
    const char *arguments[] = {program, "--version", NULL};
    tool.found = tw_run_program(arguments, patience, &tool.version) == TW_OK;
    if (!tool.found)
        tool.version = tw_text_of("install the package %s (%s)", package, tw_last_error());
    return tool;
}

tw_status tw_workshop_source(const tw_workshop *workshop, const tw_kernel *kernel, tw_path *path) {
    if (kernel->path) {
        snprintf(path->text, sizeof path->text, "%s", kernel->path);
        return TW_OK;
    }
    *path = tw_workshop_path(workshop, tw_text_of("corpus-%s.c", kernel->function).text);
    return write_file(path->text, kernel->text);
}

static tw_status compile_driver(tw_workshop *workshop, const tw_path *object) {
    if (workshop->has_driver)
        return TW_OK;
    const tw_path source = tw_workshop_path(workshop, "driver.c");
    const char *arguments[] = {"cc", "-O2", "-c", source.text, "-o", object->text, NULL};
    tw_text unused;
    const tw_status status = tw_run_program(arguments, workshop->patience, &unused);
    workshop->has_driver = status == TW_OK;
    return status;
}

static tw_status write_call(const tw_kernel *kernel, const tw_path *path) {
    char *call = tw_kernel_call(kernel);
    const tw_status status =
        call ? write_file(path->text, call) : tw_fail_memory("a kernel's call");
    free(call);
    return status;
}

tw_status tw_workshop_prepare(tw_workshop *workshop, const tw_kernel *kernel, tw_path *source) {
    const tw_path call = tw_workshop_path(workshop, "driver-call.c");
    const tw_path driver = tw_workshop_path(workshop, "driver.o");
    tw_status status = compile_driver(workshop, &driver);
    if (status == TW_OK)
        status = tw_workshop_source(workshop, kernel, source);
    return status == TW_OK ? write_call(kernel, &call) : status;
}

/* Returns the place after them. */
static const char **add_words(const char **next, tw_text *words) {
    for (char *rest = words->text, *word; (word = strsep(&rest, " "));)
        if (*word)
            *next++ = word;
    return next;
}

/* A rewritten copy of the user's own kernel must still find the headers beside the original. */
static tw_path folder_of(const tw_workshop *workshop, const tw_kernel *kernel) {
    tw_path folder = tw_path_in(workshop->folder, ".");
    if (kernel->path)
        snprintf(folder.text, sizeof folder.text, "%.*s",
                 (int)(strrchr(kernel->path, '/') + 1 - kernel->path), kernel->path);
    return folder;
}

tw_status tw_workshop_compile(const tw_workshop *workshop, const tw_kernel *kernel,
                              const tw_path *source, tw_text command, const tw_path *program) {
    const tw_path call = tw_workshop_path(workshop, "driver-call.c");
    const tw_path driver = tw_workshop_path(workshop, "driver.o");
    const tw_path headers = folder_of(workshop, kernel);
    const char *const files[] = {"-fdata-sections", "-iquote", headers.text, "-include",
                                 source->text,      call.text, driver.text,  "-o",
                                 program->text,     "-lm"};
    /* The compiler comes first, and its flags, which may name libraries, after the files. */
    char *compiler_end = strchrnul(command.text, ' ');
    tw_text flags = tw_text_of("%s", compiler_end), more = tw_text_of("%s", workshop->flags);
    *compiler_end = '\0';
    const char *arguments[MOST_ARGUMENTS] = {command.text};
    const char **next = mempcpy(arguments + 1, files, sizeof files);
    tw_text macros[TW_MAX_KERNEL_SIZES], unused;
    for (int i = 0, count = tw_kernel_macros(kernel, macros); i < count; i++)
        *next++ = macros[i].text;
    add_words(add_words(next, &flags), &more);
    return tw_run_program(arguments, workshop->patience, &unused);
}

/* A loop that became a call of memset or memcpy would have its misses counted there. */
static const char *flags_that_keep_loops(const tw_tool *compiler) {
    return strstr(compiler->version.text, "clang")
               ? "-fno-builtin-memset -fno-builtin-memcpy -fno-builtin-memmove"
               : "-fno-tree-loop-distribute-patterns";
}

tw_status tw_workshop_build(tw_workshop *workshop, const tw_kernel *kernel,
                            const tw_path *program) {
    const tw_text command = tw_text_of("cc -O2 %s", flags_that_keep_loops(&workshop->compiler));
    tw_path source;
    const tw_status status = tw_workshop_prepare(workshop, kernel, &source);
    return status == TW_OK ? tw_workshop_compile(workshop, kernel, &source, command, program)
                           : status;
}

uint64_t tw_workshop_fingerprint(const tw_workshop *workshop, const tw_kernel *kernel,
                                 const tw_tool *compiler) {
    uint64_t hash = tw_hash_text(0, kernel->text);
    hash = tw_hash_text(hash, tw_kernel_name(kernel).text);
    hash = tw_hash_text(hash, compiler->version.text);
    hash = tw_hash_text(hash, workshop->flags);
    for (const tw_source *file = tw_driver_sources; file->name; file++)
        hash = tw_hash_text(hash, file->text);
    return hash;
}

tw_status tw_workshop_run(const tw_workshop *workshop, const tw_path *program,
                          const char *const *openmp, tw_kernel_run *run) {
    tw_text seed = tw_text_of("%llu", (unsigned long long)workshop->seed), line;
    const char *arguments[] = {program->text, seed.text, "0", NULL};
    const tw_status status = openmp
                                 ? tw_run_with_openmp(arguments, openmp, workshop->patience, &line)
                                 : tw_run_program(arguments, workshop->patience, &line);
    if (status != TW_OK)
        return status;
    char *rest;
    run->seconds = strtod(line.text, &rest);
    run->hash = strtoull(rest, &rest, 16);
    return run->seconds > 0 && !*rest
               ? TW_OK
               : tw_fail(TW_UNAVAILABLE, "the kernel printed '%s', not its time", line.text);
}
