/* The sentences that the text and the page share. */
#ifndef TW_REPORT_LOOPS_WORDS_H
#define TW_REPORT_LOOPS_WORDS_H

#include "report/loops/study.h"

/* Takes one paragraph, which may hold text from outside and be of any length. */
typedef struct tw_reader {
    void (*take)(const struct tw_reader *reader, const char *paragraph);
    FILE *stream;
    const void *context;
} tw_reader;

__attribute__((format(printf, 2, 3))) void tw_tell(const tw_reader *reader, const char *format,
                                                   ...);

/* Each of these tells nothing where there is nothing to tell. */

/* The estimated time, its share of the version's, and the limit. */
void tw_tell_summary(const tw_reader *reader, const tw_version *version,
                     const tw_nest_report *nest);
void tw_tell_work(const tw_reader *reader, const tw_nest_report *nest);
void tw_tell_sizes(const tw_reader *reader, const tw_nest_report *nest);
void tw_tell_sharing(const tw_reader *reader, const tw_nest_report *nest);
void tw_tell_uncertainty(const tw_reader *reader, const tw_analysis *analysis,
                         const tw_nest_report *nest);
void tw_tell_advice(const tw_reader *reader, const tw_analysis *analysis,
                    const tw_nest_report *nest, const tw_advice *advice);
/* Whether a skipped loop has the cause of the one before it, as the levels of one nest do. */
bool tw_repeats_reason(const tw_analysis *analysis, int skipped);
void tw_tell_skipped(const tw_reader *reader, const tw_skipped_nest *skipped);

/* The sizes that were assumed in any version, with the options that would give them. */
void tw_tell_assumed_sizes(const tw_reader *reader, const tw_study *study);
/* What makes a comparison less than fair. */
void tw_tell_caveats(const tw_reader *reader, const tw_study *study);
void tw_tell_model(const tw_reader *reader, const tw_study *study);

/* What the misses count. */
extern const char tw_model_statement[];
/* What the table of footprints shows. */
extern const char tw_footprints_caption[];

#endif
