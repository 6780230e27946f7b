#include "loops/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_BYTES = 8192 };

/* Returns an errno value. */
static int spawn(const char *const *arguments, char *const *environment, int output,
                 pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    int error =
        posix_spawnp(process, *arguments, &files, NULL, (char *const *)arguments, environment);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Keeps the beginning of the output in `kept`, which starts as zeros. False if time runs out. */
static bool read_to_end(int output, double deadline, char kept[KEPT_BYTES]) {
    for (double left; (left = deadline - tw_seconds()) > 0;) {
        struct pollfd ready = {.fd = output, .events = POLLIN};
        if (poll(&ready, 1, (int)(1000 * left) + 1) <= 0)
            continue;
        char piece[512];
        const ssize_t length = TEMP_FAILURE_RETRY(read(output, piece, sizeof piece));
        if (length <= 0)
            return true;
        const size_t used = strlen(kept);
        snprintf(kept + used, KEPT_BYTES - used, "%.*s", (int)length, piece);
    }
    return false;
}

static tw_text line_at(const char *text, const char *place) {
    while (place > text && place[-1] != '\n')
        place--;
    return tw_text_of("%.*s", (int)strcspn(place, "\n"), place);
}

/* A compiler's first lines may be warnings, or may only say where it is. */
static tw_text complaint(const char *output) {
    static const char *const signs[] = {"undefined reference", "multiple definition",
                                        "error: ", NULL};
    for (const char *const *sign = signs; *sign; sign++)
        if (strstr(output, *sign))
            return line_at(output, strstr(output, *sign));
    return line_at(output, output);
}

static tw_status judge(const char *program, int how, const char *output) {
    if (WIFSIGNALED(how))
        return tw_fail(TW_UNAVAILABLE, "%s crashed (%s)", program, strsignal(WTERMSIG(how)));
    if (WEXITSTATUS(how) != 0)
        return tw_fail(TW_UNAVAILABLE, "%s failed: %s", program, complaint(output).text);
    return TW_OK;
}

static tw_status run(const char *const *arguments, char *const *environment, double patience,
                     tw_text *first_line) {
    int ends[2], how = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return tw_fail(TW_UNAVAILABLE, "cannot start %s: %s", *arguments, strerror(errno));
    pid_t process;
    char output[KEPT_BYTES] = "";
    const int error = spawn(arguments, environment, ends[1], &process);
    close(ends[1]);
    const bool in_time = error || read_to_end(ends[0], tw_seconds() + patience, output);
    close(ends[0]);
    if (error)
        return tw_fail(TW_UNAVAILABLE, "cannot start %s: %s", *arguments, strerror(error));
    if (!in_time)
        kill(process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process, &how, 0));
    *first_line = line_at(output, output);
    return in_time ? judge(*arguments, how, output)
                   : tw_fail(TW_UNAVAILABLE, "%s did not end in %g s", *arguments, patience);
}

tw_status tw_run_program(const char *const *arguments, double patience, tw_text *first_line) {
    return run(arguments, environ, patience, first_line);
}

static size_t count_words(const char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    return count;
}

tw_status tw_run_with_openmp(const char *const *arguments, const char *const *settings,
                             double patience, tw_text *first_line) {
    const size_t most = count_words(settings) + count_words((const char *const *)environ);
    char **environment = calloc(most + 1, sizeof *environment), **next = environment;
    if (!environment)
        return tw_fail_memory("a program's environment");
    while (*settings)
        *next++ = (char *)*settings++;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "OMP_", 4) != 0)
            *next++ = *entry;
    const tw_status status = run(arguments, environment, patience, first_line);
    free(environment);
    return status;
}
