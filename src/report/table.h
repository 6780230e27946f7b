/* Text in aligned columns.
 *
 *     tw_table table = {.align = "lr"};
 *     tw_table_row(&table, "format", "size");
 *     tw_table_row(&table, "CRS", tw_text_bytes(size).text);
 *     tw_table_print(&table, stdout);
 */
#ifndef TW_REPORT_TABLE_H
#define TW_REPORT_TABLE_H

#include <jansson.h>
#include <stdio.h>

typedef struct tw_table {
    const char *align; /* for each column 'l', 'r', or '%' for shares; those not named go left */
    int indent;
    json_t *rows; /* private */
} tw_table;

/* Adds a row with any number of cells. They are copied, and may be text from outside. */
#define tw_table_row(table, ...) tw_table_add_row(table, (const char *const[]){__VA_ARGS__, NULL})
void tw_table_add_row(tw_table *table, const char *const *null_terminated_cells);

/* Adds a row of two cells: a label, and a text made as by printf. */
__attribute__((format(printf, 3, 4))) void tw_table_rowf(tw_table *table, const char *label,
                                                         const char *format, ...);

/* Adds one more cell to the latest row. */
void tw_table_add_cell(tw_table *table, const char *cell);

/* 'l', 'r' or '%'. */
char tw_table_alignment(const tw_table *table, size_t column);

/* Prints the rows and frees them, which leaves the table empty. */
void tw_table_print(tw_table *table, FILE *stream);

#endif
