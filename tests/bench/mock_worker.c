/* A worker that squares a number, or misbehaves as its variant says. */
#include "peers/serve.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 7 };

static double square;

static void run(void) {
    static int runs;
    runs++;
    if (runs == peer_variant("crash"))
        raise(SIGKILL);
    while (peer_variant("hang"))
        pause();
    usleep(peer_variant("sleep"));
    size_t bytes;
    static const double *number;
    if (!number)
        number = peer_shared("number", &bytes);
    square = *number * *number + peer_variant("wrong");
}

static int64_t store(void) {
    if (!peer_variant("idle"))
        peer_store_result(&square);
    return STEPS;
}

int main(int count, char **arguments) {
    if (count > 2 && strcmp(arguments[2], "variant=babble") == 0)
        dprintf(STDOUT_FILENO, "a banner\nand more of it\n");
    peer_start(arguments);
    puts("a library's chatter");
    fflush(stdout);
    if (peer_variant("refuse"))
        peer_fail("no licence");
    peer_serve((peer_work){"Mock 1.0", run, store, peer_read_command, .silent = false});
}
