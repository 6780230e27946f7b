#include "base/module.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *tw_load_module(const char *file_name) {
    static const char within_core = 0;
    Dl_info core;
    const char *slash = dladdr(&within_core, &core) ? strrchr(core.dli_fname, '/') : NULL;
    char *path;
    if (!slash ||
        asprintf(&path, "%.*s/%s", (int)(slash - core.dli_fname), core.dli_fname, file_name) < 0) {
        tw_set_error("its folder is unknown");
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!module)
        tw_set_error("%s", dlerror());
    return module;
}

void *tw_find_in_module(void *module, const char *name, bool *all_found) {
    void *function = dlsym(module, name);
    if (!function) {
        tw_set_error("%s", dlerror());
        *all_found = false;
    }
    return function;
}
