/* The tables that the text and the page share. Each but the last starts with a row of headings, and
 * one with nothing to say has no rows. `most_rows` leaves the rest of a long table to one last row.
 */
#ifndef TW_REPORT_LOOPS_TABLES_H
#define TW_REPORT_LOOPS_TABLES_H

#include "report/loops/study.h"
#include "report/table.h"

/* Of one nest. */
tw_table tw_table_of_levels(const tw_analysis *analysis, const tw_nest_report *nest);
tw_table tw_table_of_references(const tw_analysis *analysis, const tw_nest_report *nest,
                                int most_rows);
tw_table tw_table_of_arrays(const tw_analysis *analysis, const tw_nest_report *nest, int most_rows);
tw_table tw_table_of_loops(const tw_analysis *analysis, const tw_nest_report *nest, int most_rows);
tw_table tw_table_of_reuse(const tw_nest_report *nest);

/* Of a comparison, with a row for each version. */
tw_table tw_table_of_versions(const tw_study *study);
tw_table tw_table_of_footprints(const tw_study *study, int most_loops);

#endif
