/* Small wind files, written in a few lines each, whose values follow from their coordinates. */
#ifndef TW_TESTS_NETCDF_SAMPLES_H
#define TW_TESTS_NETCDF_SAMPLES_H

#include "testing.h"
#include "tilewright/wind_files.h"

#include <math.h>
#include <netcdf.h>

/* Runs the tests in a new folder, which is then removed. */
#define RUN_IN_SCRATCH(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* A point's coordinates: those of the dimensions with the letters x, y, z, t and e. */
typedef struct place {
    double x, y, z, t, e;
} place;
typedef double formula(place at);

double sample_u(place at);
double sample_v(place at);
double sample_ps(place at);

/* One file is written at a time. Lists are parted by blanks, and attributes are like
 * "units=Pa;p0#1 2;fill%-9": text after '=', doubles after '#', the variable's type after '%'. */
int begin_file(const char *path, int mode);
void end_file(void);
void put_attributes(int variable, const char *attributes);
/* With null attributes the dimension has no coordinate. The first may be made unlimited by a 'T'.
 */
void put_axis(const char *name, char letter, const char *attributes, const char *values);
int define(const char *name, nc_type type, const char *dimensions, const char *attributes);
void put_list(const char *name, const char *dimensions, const char *attributes, const char *values);
/* Packs the values by the attributes, and stores NaN as the _FillValue. */
void fill_field(int variable, formula *value);
void put_field(const char *name, const char *dimensions, const char *attributes, formula *value);

/* Three longitudes, two latitudes, and hours of the year 2000. */
void put_usual_plane(void);
void put_hours(const char *hours);
void put_winds(const char *dimensions);

void write_text(const char *path, const char *text);

/* Both close the files that were opened before. */
tw_status try_open(const char *paths, tw_wind_options options);
const tw_winds *open_winds(const char *paths, tw_wind_options options);
const tw_wind_files *opened_files(void);
#define NO_OPTIONS ((tw_wind_options){0})
#define assert_refused(paths, options, words)                                                      \
    assert_fails(try_open(paths, options), TW_BAD_INPUT, words)

#define assert_near(value, expected, error) assert_true(is_near(value, expected, error))
bool is_near(double value, double expected, double error);
void assert_values(const double *values, const char *expected);
void assert_described(const char *words);

/* Holds a time of a longitude-latitude grid against the samples at `at`, with z from `levels`. */
void assert_sample_winds(const tw_winds *winds, int64_t time, place at, const char *levels,
                         double error);

#endif
