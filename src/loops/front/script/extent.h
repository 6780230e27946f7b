/* The bytes of the source that a nest takes up, and whether new code can take their place. */
#ifndef TW_LOOPS_FRONT_SCRIPT_EXTENT_H
#define TW_LOOPS_FRONT_SCRIPT_EXTENT_H

#include "loops/front/reader.h"
#include "loops/model/script.h"

/* Sets `begin`, `end` and `is_threaded`, or a refusal. `directed` is null, or a loop around this
 * one whose directive needs the loops inside as they are. */
void extent_find(reader *r, const syntax *loop, const syntax *directed, bool has_openmp,
                 tw_script *script);
/* Whether there are only spaces and comments between two places in the source. */
bool extent_is_blank(const char *from, const char *to);
/* Whether a pragma before a loop needs those inside it as they are. */
bool extent_binds_inner_loops(const reader *r, const syntax *loop);
/* Why no nest of a file can be replaced; or null. */
const char *extent_file_obstacle(tw_arena *arena, const c_file *file);

/* pragmas.c. Each takes a pragma from after its first word, and to the end of its line. */
typedef enum pragma_kind {
    PRAGMA_FOREIGN,       /* it has nothing to do with a loop */
    PRAGMA_HINT,          /* it leaves a loop's meaning as it is */
    PRAGMA_PARALLEL_LOOP, /* omp parallel for */
    PRAGMA_REGION,        /* omp parallel */
    PRAGMA_SHARED_LOOP,   /* omp for */
    PRAGMA_BINDING        /* any other that says how code runs */
} pragma_kind;
pragma_kind pragma_classify(const char *text);
/* Whether some pragmas, as clang prints them or as the source has them, reach to inner loops. */
bool pragmas_count_loops(span text);
/* Whether threads of the user's run what is inside a statement. */
bool pragmas_give_threads(const syntax *s);
/* A macro that would change the new code's OpenMP directive, or its hint for vectors; or null. */
const char *pragmas_macro_against_threads(const c_file *file);
const char *pragmas_macro_against_vectors(const c_file *file);
/* Why the pragmas that clang has read in a nest keep it from being rewritten; or null. */
const char *pragmas_obstacle(reader *r, const syntax *loop, bool has_openmp, bool *is_threaded);

#endif
