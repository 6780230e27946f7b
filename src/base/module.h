/* Optional parts, which are loaded when first needed. */
#ifndef TW_BASE_MODULE_H
#define TW_BASE_MODULE_H

#include "base/status.h"

/* Loads a library from the core library's own folder, for good. Returns a handle for dlsym, or
 * null with the cause in tw_last_error(). */
TW_INTERNAL void *tw_load_module(const char *file_name);

/* A module's function. If it has none: null, the cause in tw_last_error(), and *all_found false. */
TW_INTERNAL void *tw_find_in_module(void *module, const char *name, bool *all_found);

#endif
