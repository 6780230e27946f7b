#include "samples.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_DIMENSIONS = 12, MOST_VALUES = 512, TEXT_BYTES = 512 };

#define assert_nc(call) assert_int_equal((call), NC_NOERR)

static struct {
    int file;
    struct {
        char letter;
        size_t length;
        double values[MOST_VALUES];
    } axes[MOST_DIMENSIONS];
} writing;

static char scratch[] = "/tmp/tilewright-winds-XXXXXX";
static tw_wind_files *files;

int enter_scratch(void **state) {
    (void)state;
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    tw_wind_files_close(files);
    return nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* Periodic in longitude, and unlike under any flip or exchange of axes. */
double sample_u(place at) {
    return 9 * sin((at.x + 20) * M_PI / 180) + at.y / 7 + at.z / 90 + at.t / 5 + at.e;
}
double sample_v(place at) { return 3 - sample_u(at) / 2; }
double sample_ps(place at) { return 98000 + 100 * sample_u((place){at.x, at.y, 0, at.t, at.e}); }

static size_t parse_numbers(const char *text, double values[MOST_VALUES]) {
    size_t count = 0;
    for (char *end; count < MOST_VALUES; text = end, count++) {
        values[count] = strtod(text, &end);
        if (end == text)
            break;
    }
    return count;
}

int begin_file(const char *path, int mode) {
    tw_wind_files_close(files);
    files = NULL;
    assert_nc(nc_create(path, mode, &writing.file));
    return writing.file;
}

void end_file(void) { assert_nc(nc_close(writing.file)); }

void put_attributes(int variable, const char *attributes) {
    char copy[TEXT_BYTES], *rest = copy;
    (void)snprintf(copy, sizeof copy, "%s", attributes);
    nc_redef(writing.file);
    for (char *name; (name = strtok_r(rest, ";", &rest));) {
        char *text = name + strcspn(name, "=#%"), kind = *text;
        *text++ = '\0';
        nc_type type = NC_DOUBLE;
        double values[MOST_VALUES];
        if (kind == '%')
            assert_nc(nc_inq_vartype(writing.file, variable, &type));
        assert_nc(kind == '=' ? nc_put_att_text(writing.file, variable, name, strlen(text), text)
                              : nc_put_att_double(writing.file, variable, name, type,
                                                  parse_numbers(text, values), values));
    }
}

int define(const char *name, nc_type type, const char *dimensions, const char *attributes) {
    char copy[TEXT_BYTES], *rest = copy;
    (void)snprintf(copy, sizeof copy, "%s", dimensions);
    int rank = 0, ids[MOST_DIMENSIONS], variable;
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        assert_nc(nc_inq_dimid(writing.file, word, &ids[rank++]));
    nc_redef(writing.file);
    assert_nc(nc_def_var(writing.file, name, type, rank, ids, &variable));
    put_attributes(variable, attributes);
    return variable;
}

/* Returns how many values it has. */
static size_t find_shape(int variable, int *rank, int *ids, size_t *lengths) {
    size_t size = 1;
    assert_nc(nc_inq_var(writing.file, variable, NULL, NULL, rank, ids, NULL));
    for (int i = 0; i < *rank; i++)
        size *= lengths[i] = writing.axes[ids[i]].length;
    return size;
}

static void store(int variable, const size_t *lengths, const double *values) {
    const size_t start[MOST_DIMENSIONS] = {0};
    nc_enddef(writing.file);
    assert_nc(nc_put_vara_double(writing.file, variable, start, lengths, values));
}

void put_list(const char *name, const char *dimensions, const char *attributes,
              const char *values) {
    int variable = define(name, NC_DOUBLE, dimensions, attributes), rank, ids[MOST_DIMENSIONS];
    size_t lengths[MOST_DIMENSIONS];
    double numbers[MOST_VALUES];
    assert_int_equal(parse_numbers(values, numbers), find_shape(variable, &rank, ids, lengths));
    store(variable, lengths, numbers);
}

void put_axis(const char *name, char letter, const char *attributes, const char *values) {
    double numbers[MOST_VALUES];
    size_t length = parse_numbers(values, numbers);
    int id;
    nc_redef(writing.file);
    assert_nc(nc_def_dim(writing.file, name, letter == 'T' ? NC_UNLIMITED : length, &id));
    writing.axes[id].letter = letter == 'T' ? 't' : letter;
    writing.axes[id].length = length;
    memcpy(writing.axes[id].values, numbers, length * sizeof *numbers);
    if (attributes)
        put_list(name, name, attributes, values);
}

static double attribute_or(int variable, const char *name, double value) {
    nc_get_att_double(writing.file, variable, name, &value);
    return value;
}

static place place_of(size_t index, int rank, const int *ids) {
    double by_letter['z' + 1] = {0};
    for (int i = rank - 1; i >= 0; index /= writing.axes[ids[i--]].length)
        by_letter[(int)writing.axes[ids[i]].letter] +=
            writing.axes[ids[i]].values[index % writing.axes[ids[i]].length];
    return (place){by_letter['x'], by_letter['y'], by_letter['z'], by_letter['t'], by_letter['e']};
}

void fill_field(int variable, formula *value) {
    int rank, ids[MOST_DIMENSIONS];
    size_t lengths[MOST_DIMENSIONS], size = find_shape(variable, &rank, ids, lengths);
    double scale = attribute_or(variable, "scale_factor", 0);
    double offset = attribute_or(variable, "add_offset", 0);
    double fill = attribute_or(variable, "_FillValue", NAN),
           *values = malloc(size * sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < size; i++) {
        double own = value(place_of(i, rank, ids));
        values[i] = isnan(own) ? fill : scale != 0 ? round((own - offset) / scale) : own;
    }
    store(variable, lengths, values);
    free(values);
}

void put_field(const char *name, const char *dimensions, const char *attributes, formula *value) {
    fill_field(define(name, NC_DOUBLE, dimensions, attributes), value);
}

void put_usual_plane(void) {
    put_axis("lat", 'y', "units=degrees_north", "40 50");
    put_axis("lon", 'x', "units=degrees_east", "10 20 30");
}

void put_hours(const char *hours) { put_axis("time", 'T', "units=hours since 2000-01-01", hours); }

void put_winds(const char *dimensions) {
    put_field("u", dimensions, "units=m/s", sample_u);
    put_field("v", dimensions, "units=m/s", sample_v);
}

void write_text(const char *path, const char *text) {
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

tw_status try_open(const char *paths, tw_wind_options options) {
    char copy[TEXT_BYTES], *rest = copy;
    (void)snprintf(copy, sizeof copy, "%s", paths);
    const char *list[TEXT_BYTES / 2];
    int64_t count = 0;
    while ((list[count] = strtok_r(rest, " ", &rest)))
        count++;
    tw_wind_files_close(files);
    return tw_wind_files_open(list, count, &options, &files);
}

const tw_winds *open_winds(const char *paths, tw_wind_options options) {
    assert_ok(try_open(paths, options));
    return tw_wind_files_winds(files);
}

const tw_wind_files *opened_files(void) { return files; }

bool is_near(double value, double expected, double error) {
    bool near = fabs(value - expected) <= error || (isnan(value) && isnan(expected));
    if (!near)
        print_error("%.12g is not within %g of %.12g\n", value, error, expected);
    return near;
}

void assert_values(const double *values, const char *expected) {
    double numbers[MOST_VALUES];
    for (size_t i = 0, count = parse_numbers(expected, numbers); i < count; i++)
        assert_near(values[i], numbers[i], 1e-9 * (1 + fabs(numbers[i])));
}

void assert_described(const char *words) {
    if (!strstr(tw_wind_files_describe(files), words))
        fail_msg("expected '%s' in: %s", words, tw_wind_files_describe(files));
}

static void assert_rows(const tw_winds *winds, int64_t time, int64_t first, place at,
                        const double *levels, double error) {
    const tw_wind_grid *grid = &winds->grid;
    int64_t rows = grid->ny - first, count = grid->levels * rows * grid->nx;
    double *u = malloc(2 * count * sizeof *u), *v = u + count;
    assert_ok(winds->read(winds->context, time, first, rows, u, v));
    for (int64_t i = 0; i < count; i++) {
        at.x = grid->x[i % grid->nx];
        at.y = grid->y[first + i / grid->nx % rows];
        at.z = levels[i / grid->nx / rows];
        assert_near(u[i], sample_u(at), error);
        assert_near(v[i], sample_v(at), error);
    }
    free(u);
}

void assert_sample_winds(const tw_winds *winds, int64_t time, place at, const char *levels,
                         double error) {
    double numbers[MOST_VALUES];
    assert_int_equal(parse_numbers(levels, numbers), winds->grid.levels);
    assert_rows(winds, time, 0, at, numbers, error);
    assert_rows(winds, time, winds->grid.ny / 2, at, numbers, error);
}
