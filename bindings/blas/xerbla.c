/* The default xerbla_.
 *
 * Standing before the system's BLAS, it hides every handler but the program's own, and from all
 * routines, not only ours. So it looks for the one that it hides and passes the error on: Netlib's
 * LAPACK still stops, OpenBLAS still goes on, and NumPy still raises ValueError. */
#include "blas/blas.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

typedef void handler(const char *routine, const int *position, size_t length);

/* A private name, since the address of xerbla_ is that of whichever handler comes first. */
static handler pass_on;

/* What a loaded object and its libraries offer; for a null path, what all of the program sees. */
static handler *handler_of(const char *path) {
    void *object = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!object)
        return NULL;
    handler *found = (handler *)dlsym(object, "xerbla_");
    (void)dlclose(object);
    return found;
}

typedef struct object_query {
    int to_skip;
    char path[PATH_MAX];
} object_query;

/* Only copies the path: to open it under dl_iterate_phdr's lock could deadlock with a dlopen. */
static int copy_path(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    object_query *query = context;
    if (query->to_skip-- > 0)
        return 0;
    (void)snprintf(query->path, sizeof query->path, "%s", object->dlpi_name);
    return 1;
}

/* Modules such as NumPy's are opened privately, out of RTLD_NEXT's sight. The loader binds a BLAS
 * to the handler of the module that brought it in, which is the earliest to offer one. */
static handler *earliest_module_handler(void) {
    for (int index = 0;; index++) {
        object_query query = {.to_skip = index};
        if (!dl_iterate_phdr(copy_path, &query))
            return NULL;
        handler *found = handler_of(query.path);
        if (found && found != pass_on)
            return found;
    }
}

static handler *hidden_handler(void) {
    handler *next = (handler *)dlsym(RTLD_NEXT, "xerbla_");
    if (next)
        return next;
    /* If this library was itself opened privately, it hides nothing from other modules. */
    return handler_of(NULL) == pass_on ? earliest_module_handler() : NULL;
}

static void print_error(const char *routine, int position, size_t length) {
    /* Callers in C pass the length as an int or not at all, but end the name with a null. */
    enum { LONGEST_NAME = 32 };
    int most = (int)length > 0 && (int)length < LONGEST_NAME ? (int)length : LONGEST_NAME;
    int used = 0;
    while (used < most && routine[used] > ' ')
        used++;
    (void)fprintf(stderr, "tilewright: argument %d of %.*s is illegal\n", position, used, routine);
}

static void pass_on(const char *routine, const int *position, size_t length) {
    handler *hidden = hidden_handler();
    if (hidden)
        hidden(routine, position, length);
    else
        print_error(routine, *position, length);
}

void xerbla_(const char *routine, const int *position, size_t length)
    __attribute__((alias("pass_on")));
