/* Real downloads, in $TILEWRIGHT_TEST_DATA/winds. */
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct download {
    const char *paths, *u;
    size_t corner[5];  /* where the first file has the second time's top south-west point */
    const char *needs; /* the option that the files are refused without */
    tw_wind_options options;
} download;

static const download downloads[] = {
    {"era5_old_pl.nc", "u", {1, 0, 44, 0}, NULL, {0}},
    {"era5_new_pl.nc", "u", {1, 16, 24, 0}, NULL, {0}},
    {"ecmwf_global_u.nc ecmwf_global_v.nc", "u", {0, 120, 0}, NULL, {0}},
    {"gfs_pl.nc", "u-component_of_wind_isobaric", {0, 0, 45, 0}, NULL, {0}},
    {"uwnd_mean.nc vwnd_mean.nc", "uwnd", {1, 72, 0}, NULL, {0}},
    {"cmip6_ua.nc cmip6_va.nc", "ua", {1, 7, 0, 0}, NULL, {0}},
    {"wrf_sigma.nc", "U", {1, 26, 0, 0}, NULL, {0}},
    {"wrf_moving_nest.nc", "U", {1, 13, 0, 0}, "--freeze-grid", {.freeze_grid = true}},
    {"ecmwf_cf_hybrid_rotated.nc",
     "x_wind_ml",
     {0, 0, 20, 0},
     "--log-pressure",
     {.log_surface_pressure = true}},
    {"ccm_hybrid_gaussian.nc", "U", {0}, "--coefficients", {.coefficients = "ccm_hyam_hybm.nc"}},
    {"meps_hybrid_ensemble.nc", "x_wind_ml", {1, 0, 1, 0, 0}, "--member", {.member = "1"}},
};

static double read_corner(const download *set) {
    char path[64];
    (void)snprintf(path, sizeof path, "%.*s", (int)strcspn(set->paths, " "), set->paths);
    int file, variable;
    double stored = NAN, scale = 1, offset = 0;
    assert_int_equal(nc_open(path, NC_NOWRITE, &file), NC_NOERR);
    assert_int_equal(nc_inq_varid(file, set->u, &variable), NC_NOERR);
    assert_int_equal(nc_get_var1_double(file, variable, set->corner, &stored), NC_NOERR);
    nc_get_att_double(file, variable, "scale_factor", &scale);
    nc_get_att_double(file, variable, "add_offset", &offset);
    nc_close(file);
    return stored * scale + offset;
}

static void check_download(const download *set) {
    if (set->needs)
        assert_refused(set->paths, NO_OPTIONS, set->needs);
    const tw_winds *winds = open_winds(set->paths, set->options);
    int64_t room = 2 * winds->grid.levels * (winds->grid.nx + 1);
    double *u = malloc(2 * room * sizeof *u);
    assert_ok(winds->read(winds->context, winds->time_count > 1, 0, 1, u, u + room));
    assert_near(u[0], read_corner(set), 1e-9);
    free(u);
}

TEST(every_download_opens_or_names_its_option) {
    for (size_t i = 0; i < sizeof downloads / sizeof *downloads; i++)
        check_download(&downloads[i]);
    assert_refused("era5_ml_u.nc era5_ml_v.nc era5_ml_sp.nc", NO_OPTIONS, "--coefficients");
}

int main(void) {
    const char *data = getenv("TILEWRIGHT_TEST_DATA");
    if (!data || chdir(data) != 0 || chdir("winds") != 0)
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_download_opens_or_names_its_option)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
