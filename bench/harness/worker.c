#include "harness/worker.h"

#include <errno.h>
#include <omp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 3 };

/* When OpenMP binds our threads, this one has a single core, and a child would inherit just that.
 */
static void allow_every_place(cpu_set_t mask) {
    int cpus[CPU_SETSIZE];
    for (int place = 0; place < omp_get_num_places(); place++) {
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET(cpus[i], &mask);
    }
    sched_setaffinity(0, sizeof mask, &mask);
}

/* In a process group of its own, the worker is paused with its children, and the system ends it
 * if we die while it is paused. Returns an errno value. */
static int spawn(tw_worker *worker, int channel, char **arguments) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, channel, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, worker->log, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    allow_every_place(mask);
    int error = posix_spawn(&worker->process, *arguments, &files, &attributes, arguments, environ);
    sched_setaffinity(0, sizeof mask, &mask);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* 1 for a byte, 0 at the end of the worker's output, -1 if nothing came in time. */
static int read_byte(const tw_worker *worker, double seconds, char *byte) {
    struct pollfd channel = {.fd = worker->channel, .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&channel, 1, (int)(1000 * seconds))) <= 0)
        return -1;
    return read(worker->channel, byte, 1) == 1;
}

static tw_text last_logged_line(int log) {
    char tail[sizeof(tw_text)] = "";
    off_t size = lseek(log, 0, SEEK_END), room = sizeof tail - 1;
    ssize_t length = pread(log, tail, room, size > room ? size - room : 0);
    while (length > 0 && tail[length - 1] == '\n')
        tail[--length] = '\0';
    const char *newline = strrchr(tail, '\n');
    return tw_text_of("%s", newline ? newline + 1 : tail);
}

/* Gives the worker `grace` seconds to clean up, and returns the story of its end. */
static tw_text end(tw_worker *worker, double grace) {
    shutdown(worker->channel, SHUT_WR);
    tw_worker_resume(worker);
    char byte;
    for (int left = 4096; left > 0 && read_byte(worker, grace, &byte) > 0;)
        left--;
    kill(-worker->process, SIGKILL);
    int how = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->process, &how, 0));
    tw_text words = last_logged_line(worker->log);
    close(worker->channel);
    close(worker->log);
    worker->process = 0;
    const char *colon = *words.text ? ": " : "";
    if (WIFSIGNALED(how))
        return tw_text_of("crashed (%s)%s%s", strsignal(WTERMSIG(how)), colon, words.text);
    return tw_text_of("exit status %d%s%s", WEXITSTATUS(how), colon, words.text);
}

static tw_status read_line(tw_worker *worker, tw_text *line) {
    *line = (tw_text){""};
    for (size_t length = 0; length < sizeof line->text - 1; length++) {
        char byte;
        int got = read_byte(worker, worker->patience, &byte);
        if (got == 0)
            return tw_fail(TW_UNAVAILABLE, "%s", end(worker, 0).text);
        if (got < 0) {
            end(worker, 0);
            return tw_fail(TW_UNAVAILABLE, "gave no answer in %g s", worker->patience);
        }
        if (byte == '\n')
            break;
        line->text[length] = byte;
    }
    return TW_OK;
}

tw_status tw_worker_start(tw_worker *worker, const char *program, const char *variant, int threads,
                          const tw_job *job, double patience, tw_text *version) {
    tw_text own[] = {tw_text_of("threads=%d", threads), tw_text_of("variant=%s", variant)};
    char *arguments[TW_MAX_JOB_ITEMS + 4] = {(char *)program, own[0].text, own[1].text};
    for (int i = 0; i < job->count; i++)
        arguments[3 + i] = job->items[i].argument;
    int ends[2] = {-1, -1};
    *worker = (tw_worker){.log = memfd_create("log", MFD_CLOEXEC), .patience = patience};
    bool opened = worker->log >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    int error = opened ? spawn(worker, ends[1], arguments) : errno;
    worker->channel = ends[0];
    close(ends[1]);
    if (!error)
        return read_line(worker, version);
    close(worker->channel);
    close(worker->log);
    worker->process = 0;
    return tw_fail(TW_UNAVAILABLE, "cannot start %s: %s", program, strerror(error));
}

tw_status tw_worker_ask(tw_worker *worker, int64_t command, double *answer) {
    tw_text line = tw_text_of("%lld\n", (long long)command);
    /* If the worker is gone, reading its answer tells why. */
    (void)send(worker->channel, line.text, strlen(line.text), MSG_NOSIGNAL);
    tw_status status = read_line(worker, &line);
    if (status != TW_OK)
        return status;
    char *rest;
    *answer = strtod(line.text, &rest);
    if (rest != line.text && !*rest && *answer >= 0)
        return TW_OK;
    end(worker, 0);
    return tw_fail(TW_UNAVAILABLE, "answered '%s' instead of a number", line.text);
}

void tw_worker_pause(const tw_worker *worker) {
    if (!worker->process)
        return;
    kill(-worker->process, SIGSTOP);
    siginfo_t change;
    TEMP_FAILURE_RETRY(waitid(P_PID, worker->process, &change, WSTOPPED | WEXITED | WNOWAIT));
}

void tw_worker_resume(const tw_worker *worker) {
    if (worker->process)
        kill(-worker->process, SIGCONT);
}

void tw_worker_stop(tw_worker *worker) {
    if (worker->process)
        end(worker, GRACE_SECONDS);
}
