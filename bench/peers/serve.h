/* The worker's end of the harness, for peers in C and C++.
 *
 * A worker is started with NAME=VALUE arguments, `threads` first. The value of an array is the path
 * of a file to map. It sets up, prints a line with the peer's version, and then answers each line
 * of its standard input, until that ends:
 *
 *     N > 0   does the work N times, and prints the seconds that this took
 *     0       stores the latest result in the output arrays, and prints its steps (or 0)
 *
 * To fail, it prints the reason to standard error and exits. */
#ifndef TW_BENCH_PEERS_SERVE_H
#define TW_BENCH_PEERS_SERVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Comes first. From then on, what the peer's library prints goes to standard error. */
void peer_start(char **arguments);

__attribute__((noreturn, format(printf, 1, 2))) void peer_fail(const char *format, ...);

const char *peer_text(const char *name);
double peer_number(const char *name);
bool peer_is(const char *name, const char *value);

/* 0 if the variant lacks the word, N if it has "word=N", and otherwise 1. */
int peer_variant(const char *word);

/* The array where it lies, for outputs. */
void *peer_shared(const char *name, size_t *bytes);

/* A copy in the worker's own memory, which unlike shared memory can lie on huge pages. */
void *peer_copy(const char *name);
void *peer_allocate(size_t bytes);

/* Fills the output array "result" from `data`. */
void peer_store_result(const void *data);

/* The next line of input, or -1 at the end. */
int64_t peer_read_command(void);

typedef struct peer_work {
    const char *version;
    void (*run)(void);
    int64_t (*store)(void);
    int64_t (*next_command)(void); /* peer_read_command, unless several processes share one */
    bool silent;                   /* in all but one of those processes */
    double (*time)(int64_t runs);  /* in place of `run`, for work that keeps its own time */
} peer_work;

void peer_serve(peer_work work);

#ifdef __cplusplus
}
#endif

#endif
