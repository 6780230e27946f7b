#include "io/netcdf/level_table.h"

#include "base/memory.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20, COLUMNS = 4 /* a data frame's index, n, a and b */ };

typedef struct row {
    int line, count;
    double numbers[COLUMNS];
} row;

typedef struct table {
    const char *path;
    locale_t locale;
    double pascals; /* in the unit of a */
    int count;
    row rows[TW_MAX_LEVELS + 1];
    char text[MOST_BYTES + 2];
} table;

static tw_status load(const char *local, table *into) {
    FILE *stream = fopen(local, "rbe");
    if (!stream)
        return tw_fail(TW_IO_ERROR, "%s: %s", into->path, strerror(errno));
    size_t bytes = fread(into->text, 1, MOST_BYTES + 1, stream);
    (void)fclose(stream);
    into->text[bytes] = '\0';
    if (bytes > MOST_BYTES || strlen(into->text) < bytes)
        return tw_fail(TW_BAD_INPUT,
                       "%s: coefficients must be in netCDF, or in plain text of at most 1 MiB",
                       into->path);
    return TW_OK;
}

/* The numbers that the line starts with. */
static row parse_row(const table *from, char *line) {
    /* Where semicolons part the columns, a comma is the decimal point. */
    if (strchr(line, ';'))
        for (char *comma = line; (comma = strchr(comma, ','));)
            *comma = '.';
    row parsed = {0};
    for (char *word, *end; parsed.count < COLUMNS && (word = strtok_r(line, " \t,;\"|", &line));) {
        double number = strtod_l(word, &end, from->locale);
        if (*end || !isfinite(number))
            break;
        parsed.numbers[parsed.count++] = number;
    }
    return parsed;
}

static tw_status parse_rows(table *into) {
    char *rest = into->text + strspn(into->text, "\xef\xbb\xbf");
    const char *ends = strchr(rest, '\n') ? "\n" : "\r";
    for (int number = 1; rest; number++) {
        char *line = strsep(&rest, ends);
        line[strcspn(line, "\r")] = '\0';
        if (into->count == 0 && tw_fits(line, "a ?hpa*|*[!a-z]a ?hpa*|*a[kp] ?hpa*"))
            into->pascals = 100;
        row parsed = parse_row(into, line);
        parsed.line = number;
        if (parsed.count < 2)
            continue;
        if (into->count > TW_MAX_LEVELS)
            return tw_fail(TW_BAD_INPUT, "%s: line %d is past the limit of %d levels", into->path,
                           number, TW_MAX_LEVELS);
        into->rows[into->count++] = parsed;
    }
    if (into->count < 2)
        return tw_fail(TW_BAD_INPUT, "%s: there is no table here with the columns n, a [Pa] and b",
                       into->path);
    return TW_OK;
}

static bool counts_rows(const table *from, int column) {
    const row *rows = from->rows;
    return rows[0].count > column + 2 && rows[1].count > column + 2 &&
           fabs(rows[1].numbers[column] - rows[0].numbers[column]) == 1;
}

static tw_status take_edges(const table *from, int column, tw_hybrids *edges) {
    for (edges->count = 0; edges->count < from->count; edges->count++) {
        const row *line = &from->rows[edges->count];
        const double *numbers = line->numbers + column;
        if (line->count < column + 2 || numbers[0] < 0 || numbers[1] < 0 || numbers[1] > 1)
            return tw_fail(TW_BAD_INPUT,
                           "%s: line %d needs an a of at least 0, and a b from 0 to 1, in columns "
                           "%d and %d",
                           from->path, line->line, column + 1, column + 2);
        if (column > 0 && edges->count > 0 && fabs(numbers[-1] - line[-1].numbers[column - 1]) != 1)
            return tw_fail(TW_BAD_INPUT, "%s: line %d has half level %g after %g; all are needed",
                           from->path, line->line, numbers[-1], line[-1].numbers[column - 1]);
        edges->at[edges->count] = (tw_hybrid){numbers[0] * from->pascals, numbers[1]};
    }
    return TW_OK;
}

/* Levels are found by counting from the top, so a table that lacks its ends would shift them. */
static tw_status check_ends(const table *from, int column, const tw_hybrids *edges) {
    double first = column == 0 ? 0
                               : fmin(from->rows[0].numbers[column - 1],
                                      from->rows[from->count - 1].numbers[column - 1]);
    if (edges->count < from->count)
        return tw_fail(TW_BAD_INPUT, "%s: two half levels have the same pressure", from->path);
    if (edges->at[edges->count - 1].b < 1 - 1e-6 || first > (tw_usual_pressure(edges->at[0]) == 0))
        return tw_fail(TW_BAD_INPUT,
                       "%s: the table needs every half level, from number 0 at the top to b = 1 at "
                       "the ground",
                       from->path);
    return TW_OK;
}

tw_status tw_read_level_table(const char *local, const char *path, tw_hybrids *edges) {
    table *from = tw_allocate(1, sizeof *from);
    if (!from)
        return tw_fail_memory("the table of levels");
    from->path = path;
    from->locale = newlocale(LC_ALL_MASK, "C", NULL);
    from->pascals = 1;
    from->count = 0;
    tw_status status = from->locale ? load(local, from) : tw_fail_memory("the table of levels");
    if (status == TW_OK)
        status = parse_rows(from);
    int column = 0;
    while (status == TW_OK && counts_rows(from, column))
        column++;
    if (status == TW_OK)
        status = take_edges(from, column, edges);
    if (status == TW_OK) {
        tw_sort_hybrids(edges);
        status = check_ends(from, column, edges);
    }
    if (from->locale)
        freelocale(from->locale);
    tw_free(from);
    return status;
}
