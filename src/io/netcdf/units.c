#include "io/netcdf/units.h"

#include <pthread.h>
#include <udunits2.h>

static ut_system *database;

static void load_database(void) {
    ut_error_message_handler handler = ut_set_error_message_handler(ut_ignore);
    database = ut_read_xml(NULL);
    ut_set_error_message_handler(handler);
}

tw_status tw_units_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_database);
    if (!database)
        return tw_fail(TW_UNAVAILABLE, "the database of UDUNITS-2 cannot be read: install "
                                       "libudunits2-data, or correct UDUNITS2_XML_PATH");
    return TW_OK;
}

/* UDUNITS takes these for millibarns, kilotonnes and the like, or not at all. */
static const struct {
    const char *spellings, *meaning;
} habits[] = {
    {"mb|mbs|mbar|hpa", "hPa"}, {"pa", "Pa"},
    {"kt|kts|kn", "knot"},      {"m/s|m s-1|ms-1|ms^-1|ms[*][*]-1|m/sec|mps|m s^{-1}", "m/s"},
    {"mph", "mile/hour"},       {"kph|kmh", "km/hour"},
    {"hr|hrs", "hour"},         {"mins", "minute"},
    {"secs", "second"},
};

static const char *as_meant(const char *units) {
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++)
        if (tw_fits(units, habits[i].spellings))
            return habits[i].meaning;
    return units;
}

static double factor_between(ut_unit *from, ut_unit *to) {
    cv_converter *converter = from && to ? ut_get_converter(from, to) : NULL;
    if (!converter)
        return 0;
    /* UDUNITS also converts reciprocals, logarithms and shifted units. */
    double factor = cv_convert_double(converter, 0) == 0 ? cv_convert_double(converter, 1) : 0;
    cv_free(converter);
    return factor;
}

double tw_unit_factor(const char *units, const char *target) {
    if (!*units)
        return 0;
    ut_error_message_handler handler = ut_set_error_message_handler(ut_ignore);
    ut_unit *from = ut_parse(database, as_meant(units), UT_UTF8);
    ut_unit *to = ut_parse(database, target, UT_UTF8);
    double factor = factor_between(from, to);
    ut_free(from);
    ut_free(to);
    ut_set_error_message_handler(handler);
    return factor;
}
