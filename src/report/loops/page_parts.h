/* The parts of the page that have files of their own. */
#ifndef TW_REPORT_LOOPS_PAGE_PARTS_H
#define TW_REPORT_LOOPS_PAGE_PARTS_H

#include "report/loops/study.h"
#include "report/loops/words.h"

/* A reader that writes <p class="CLASS">, with the class in a string that outlives it. */
tw_reader tw_page_reader(FILE *page, const char *class_name);

/* The id of a nest's section, or of a line of the source. */
tw_text tw_nest_anchor(const tw_study *study, const tw_version *version,
                       const tw_nest_report *nest);
tw_text tw_line_anchor(const tw_study *study, const tw_version *version, int line);

/* charts.c */
void tw_draw_roofline(FILE *page, const tw_study *study);
void tw_draw_nest_curve(FILE *page, const tw_analysis *analysis, const tw_nest_report *nest);
void tw_draw_version_curves(FILE *page, const tw_study *study);

/* listing.c: the source, with misses beside its lines and advice between them. */
tw_status tw_write_listing(FILE *page, const tw_study *study, const tw_version *version);

#endif
