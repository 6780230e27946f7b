#include "loops/front/reader.h"

reader reader_new(tw_arena *arena, const c_file *file, const c_function *function,
                  const tw_analysis_options *options, bool *parameter_is_used) {
    return (reader){.arena = arena,
                    .file = file,
                    .function = function,
                    .options = options,
                    .parameter_is_used = parameter_is_used,
                    .no_trips = tw_expr_number(arena, 0),
                    .outer_guard = tw_expr_number(arena, 1),
                    .path.guard = tw_expr_number(arena, 1)};
}

void reader_release(reader *r) {
    for (int k = 0; k < r->variable_count; k++)
        r->variables[k]->block = NULL;
}
