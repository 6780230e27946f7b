#include "io/netcdf/recognise.h"

#include "io/netcdf/units.h"

#define LOGARITHM_NAMES "lnsp|lnps|lsp|logps|log_surface_pressure|log_ps"

static const struct {
    const char *standard_names, *plain_names, *other_names, *descriptions, *units;
} quantities[TW_QUANTITIES] = {
    [TW_WIND_U] =
        {"eastward_wind|x_wind|grid_eastward_wind",
         "u|ua|uwnd|ugrd|uwind|u_wind|uwin|ucomp|u_component_of_wind|eastward_wind|x_wind|"
         "zonal_wind|var131",
         "u[0-9]*|u_[0-9]*|ua[0-9]*|[0-9]*[0-9]u|uas|ubot|uu|uvel|umet|ugrd*|u_grd*|"
         "u-component_of_wind*|*_u_component_of_wind|x_wind*|eastward_wind*",
         "*zonal?wind*|*eastward?wind*|*u?component?of?wind*|*u?wind?component*|u?wind*|"
         "* u?wind*|x?wind*|u?velocity|*zonal velocity*",
         "m/s"},
    [TW_WIND_V] =
        {"northward_wind|y_wind|grid_northward_wind",
         "v|va|vwnd|vgrd|vwind|v_wind|vwin|vcomp|v_component_of_wind|northward_wind|y_wind|"
         "meridional_wind|var132",
         "v[0-9]*|v_[0-9]*|va[0-9]*|[0-9]*[0-9]v|vas|vbot|vv|vvel|vmet|vgrd*|v_grd*|"
         "v-component_of_wind*|*_v_component_of_wind|y_wind*|northward_wind*",
         "*meridional?wind*|*northward?wind*|*v?component?of?wind*|*v?wind?component*|"
         "v?wind*|* v?wind*|y?wind*|v?velocity|*meridional velocity*",
         "m/s"},
    [TW_SURFACE_PRESSURE] = {"surface_air_pressure",
                             "ps|sp|psfc|aps|pressfc|psurf|pres_surface|pressure_surface|"
                             "surface_pressure|surface_air_pressure|var134",
                             LOGARITHM_NAMES "|pres_sfc|pres_p0_l1_*",
                             "surface?pressure|surface air pressure|sfc pressure|"
                             "*pressure at surface|*mean of surface pressure|log*surface*pressure*",
                             "Pa"},
    [TW_DRY_MASS] = {"", "mu", "", "", "Pa"},
    [TW_BASE_DRY_MASS] = {"", "mub", "", "", "Pa"},
};

static bool is_described_as(tw_variable variable, const char *patterns) {
    return tw_says(variable, "long_name", patterns) || tw_says(variable, "description", patterns);
}

static bool is_logarithmic(tw_variable pressure) {
    return tw_says(pressure, NULL, LOGARITHM_NAMES) || tw_says(pressure, "units", "*ln(*") ||
           is_described_as(pressure, "log*");
}

static bool is_something_else(tw_variable variable, tw_quantity quantity) {
    if (quantity == TW_SURFACE_PRESSURE)
        return tw_says(variable, "standard_name", "*sea_level*") ||
               is_described_as(variable, "*sea?level*|*msl*");
    return quantity <= TW_WIND_V &&
           tw_says(variable, "standard_name", "*sea_water*|*sea_ice*|*speed*|upward*|*shear*");
}

int tw_evidence(tw_variable variable, tw_quantity quantity) {
    bool is_wind = quantity <= TW_WIND_V;
    if (tw_shape_of(variable).rank < 2 ||
        (is_wind && tw_says(variable, "standard_name", quantities[!quantity].standard_names)))
        return 0;
    bool is_standard = tw_says(variable, "standard_name", quantities[quantity].standard_names);
    int evidence = 4 * is_standard + 4 * tw_says(variable, NULL, quantities[quantity].plain_names) +
                   2 * tw_says(variable, NULL, quantities[quantity].other_names) +
                   is_described_as(variable, quantities[quantity].descriptions);
    if (evidence == 0 || is_something_else(variable, quantity))
        return 0;
    /* One that is surely the quantity is kept, so that its wrong units are reported. */
    bool units_fit = !tw_has_units(variable) ||
                     tw_factor_of(variable, quantities[quantity].units) != 0 ||
                     (!is_wind && is_logarithmic(variable));
    return units_fit || is_standard || evidence > 4 ? evidence : 0;
}

bool tw_is_plainly_logarithmic(tw_variable pressure) {
    return is_logarithmic(pressure) && tw_factor_of(pressure, "Pa") == 0 &&
           !tw_says(pressure, "standard_name", "surface_air_pressure");
}

bool tw_is_foreign_level(tw_variable level) {
    return tw_factor_of(level, "m") != 0 || tw_says(level, "units", "k|k *") ||
           tw_says(level, "standard_name", "*height_coordinate|*sleve*") ||
           tw_says(level, NULL, "pressure_difference*|pressurefromground*");
}

tw_words tw_linked_pressure(tw_variable level) {
    tw_words name = tw_formula_term(level, "ps");
    return *name.text ? name : tw_attribute(level, "PS_var");
}

bool tw_points_east(tw_variable u, bool *stated) {
    /* cfgrib gives the standard name of an eastward wind whatever GRIB's own flag says. */
    double flag = tw_attribute_number(u, "GRIB_uvRelativeToGrid", -1);
    *stated = true;
    if (flag >= 0)
        return flag == 0;
    if (tw_says(u, "standard_name", quantities[TW_WIND_U].standard_names))
        return tw_says(u, "standard_name", "eastward_wind");
    if (is_described_as(u, "*eastward*|*earth*") || tw_says(u, NULL, "umet*|eastward*"))
        return true;
    *stated = is_described_as(u, "x?wind*|*grid*") || tw_says(u, NULL, "x_wind*") ||
              tw_attribute_number(tw_beside(u, NC_GLOBAL), "MAP_PROJ", -1) >= 0;
    return false;
}
