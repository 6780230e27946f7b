#include "report/loops/library.h"

#include "base/module.h"

tw_status tw_load_loops(tw_loops_library *library) {
    void *module = tw_load_module("libtilewright_loops.so.0");
    bool all_found = module;
    if (module) {
        library->analyze = tw_find_in_module(module, "tw_analyze", &all_found);
        library->free = tw_find_in_module(module, "tw_analysis_free", &all_found);
        library->tile = tw_find_in_module(module, "tw_tile", &all_found);
        library->free_tiling = tw_find_in_module(module, "tw_tiling_free", &all_found);
    }
    return all_found ? TW_OK
                     : tw_fail(TW_UNAVAILABLE,
                               "this build cannot analyse or rewrite loops: install the packages "
                               "libclang-dev "
                               "and libisl-dev and build Tilewright again (%s)",
                               tw_last_error());
}
