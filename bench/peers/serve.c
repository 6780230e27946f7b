#include "peers/serve.h"

#include "base/clock.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20, LINE_BYTES = 64 };

static char **named_values;
static int answers;

void peer_start(char **arguments) {
    named_values = arguments + 1;
    answers = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void peer_fail(const char *format, ...) {
    char reason[256];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    /* In one piece, as several ranks may fail at once. */
    dprintf(STDERR_FILENO, "%s\n", reason);
    _exit(EXIT_FAILURE);
}

const char *peer_text(const char *name) {
    size_t length = strlen(name);
    for (char **argument = named_values; *argument; argument++)
        if (strncmp(*argument, name, length) == 0 && (*argument)[length] == '=')
            return *argument + length + 1;
    peer_fail("the argument %s= is missing; run scripts/install-peers again", name);
}

double peer_number(const char *name) { return strtod(peer_text(name), NULL); }

bool peer_is(const char *name, const char *value) { return strcmp(peer_text(name), value) == 0; }

int peer_variant(const char *word) {
    const char *found = strstr(peer_text("variant"), word);
    if (!found)
        return 0;
    found += strlen(word);
    return *found == '=' ? (int)strtol(found + 1, NULL, 10) : 1;
}

void *peer_shared(const char *name, size_t *bytes) {
    int file = open(peer_text(name), O_RDWR);
    *bytes = (size_t)lseek(file, 0, SEEK_END);
    void *array = mmap(NULL, *bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
    if (array == MAP_FAILED)
        peer_fail("cannot map the array %s", name);
    close(file);
    return array;
}

/* The same alignment and pages as our own arrays get. */
void *peer_allocate(size_t bytes) {
    void *block;
    bool huge = bytes >= HUGE_PAGE_BYTES;
    if (posix_memalign(&block, huge ? HUGE_PAGE_BYTES : LINE_BYTES, bytes) != 0)
        peer_fail("not enough memory");
    if (huge)
        madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void *peer_copy(const char *name) {
    size_t bytes;
    void *shared = peer_shared(name, &bytes);
    void *copy = memcpy(peer_allocate(bytes), shared, bytes);
    munmap(shared, bytes);
    return copy;
}

void peer_store_result(const void *data) {
    size_t bytes;
    void *result = peer_shared("result", &bytes);
    memcpy(result, data, bytes);
    munmap(result, bytes);
}

int64_t peer_read_command(void) {
    char line[LINE_BYTES];
    return fgets(line, sizeof line, stdin) ? strtoll(line, NULL, 10) : -1;
}

static double time_runs(const peer_work *work, int64_t runs) {
    if (work->time)
        return work->time(runs);
    double start = tw_seconds();
    for (int64_t i = 0; i < runs; i++)
        work->run();
    return tw_seconds() - start;
}

void peer_serve(peer_work work) {
    if (!work.silent)
        dprintf(answers, "%s\n", work.version);
    for (int64_t command; (command = work.next_command()) >= 0;) {
        double answer = command ? time_runs(&work, command) : (double)work.store();
        if (!work.silent)
            dprintf(answers, "%.9g\n", answer);
    }
}
