#include "dense/workspace.h"

#include "base/memory.h"

#include <pthread.h>

static pthread_key_t key;
static bool has_key;

static void create_key(void) { has_key = pthread_key_create(&key, tw_free) == 0; }

tw_workspace *tw_thread_workspace(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, create_key);
    if (!has_key)
        return NULL;
    tw_workspace *workspace = pthread_getspecific(key);
    if (workspace)
        return workspace;
    workspace = tw_allocate(1, sizeof *workspace);
    if (pthread_setspecific(key, workspace) == 0)
        return workspace;
    tw_free(workspace);
    return NULL;
}
