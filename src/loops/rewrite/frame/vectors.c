#include "loops/rewrite/frame/vectors.h"

#include <fnmatch.h>

/* The first that matches counts. */
static const struct {
    const char *pattern;
    int bytes;
} WIDTHS[] = {{"-mavx512*", 64},         {"-mavx", 32},           {"-mavx2", 32},
              {"-march=x86-64-v4", 64},  {"-march=*-avx512", 64}, {"-march=x86-64-v3", 32},
              {"-march=haswell", 32},    {"-march=x86-64", 16},   {"-march=x86-64-v2", 16},
              {"-march=znver[1-3]", 32}, {"-march=*", 0}};

int tw_vector_bytes_of_flags(int count, const char *const *flags) {
    int widest = 0;
    for (int k = 0; k < count; k++) {
        for (unsigned w = 0; w < sizeof WIDTHS / sizeof *WIDTHS; w++) {
            if (fnmatch(WIDTHS[w].pattern, flags[k], 0))
                continue;
            if (!WIDTHS[w].bytes)
                return 0;
            widest = WIDTHS[w].bytes > widest ? WIDTHS[w].bytes : widest;
            break;
        }
    }
    return widest;
}
