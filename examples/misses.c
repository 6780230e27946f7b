/* Asks the loop analyser which reference in a matrix product misses most, and what to do about it.
 *
 *     cc misses.c -ltilewright_loops -ltilewright && ./a.out loops.c
 */
#include <stdio.h>
#include <tilewright/loops.h>

static void describe(const tw_nest_report *nest) {
    const tw_reference_report *worst = nest->references;
    for (int i = 1; i < nest->reference_count; i++)
        if (nest->references[i].misses[0].total > worst->misses[0].total)
            worst = &nest->references[i];
    printf("Line %d: %.3g misses", nest->line, nest->misses[0].total);
    if (nest->reference_count > 0)
        printf(", most at %s", worst->text);
    printf("\n");
    for (int i = 0; i < nest->advice_count; i++)
        printf("  %.1f times as fast: %s\n", nest->advice[i].gain, nest->advice[i].text);
}

int main(int count, char **arguments) {
    tw_analysis_options options = {.functions = (const char *[]){"by_dots"},
                                   .function_count = 1,
                                   .parameters = &(tw_parameter){"n", 600},
                                   .parameter_count = 1,
                                   .caches = {{.bytes = 32768, .ways = 8, .line_bytes = 64}},
                                   .cache_levels = 1};
    tw_analysis *analysis;
    if (tw_analyze(count > 1 ? arguments[1] : "loops.c", &options, &analysis) != TW_OK) {
        fprintf(stderr, "%s\n", tw_last_error());
        return 1;
    }
    for (int i = 0; i < analysis->nest_count; i++)
        describe(&analysis->nests[i]);
    tw_analysis_free(analysis);
    return 0;
}
