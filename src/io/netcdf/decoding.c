#include "io/netcdf/decoding.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

static const struct {
    int bytes;
    double default_fill; /* bytes have none, as all their values are in use */
    nc_type unsigned_type;
} types[NC_UINT64 + 1] = {
    [NC_BYTE] = {1, NAN, NC_UBYTE},
    [NC_UBYTE] = {1, NAN, NC_UBYTE},
    [NC_SHORT] = {2, NC_FILL_SHORT, NC_USHORT},
    [NC_USHORT] = {2, NC_FILL_USHORT, NC_USHORT},
    [NC_INT] = {4, NC_FILL_INT, NC_UINT},
    [NC_UINT] = {4, NC_FILL_UINT, NC_UINT},
    [NC_INT64] = {8, (double)NC_FILL_INT64, NC_UINT64},
    [NC_UINT64] = {8, (double)NC_FILL_UINT64, NC_UINT64},
    [NC_FLOAT] = {4, NC_FILL_FLOAT, NC_FLOAT},
    [NC_DOUBLE] = {8, NC_FILL_DOUBLE, NC_DOUBLE},
};

static bool is_real(nc_type type) { return type == NC_FLOAT || type == NC_DOUBLE; }

/* An attribute's number as the variable would store it. */
static double as_stored(tw_variable variable, const tw_decoding *decoding, double value) {
    if (decoding->type == NC_FLOAT && fabs(value) <= FLT_MAX)
        return (float)value;
    bool made_unsigned = decoding->type != tw_type_of(variable);
    return made_unsigned && value < 0 ? value + ldexp(1, 8 * decoding->bytes) : value;
}

static void add_mark(tw_decoding *decoding, double mark) {
    for (int i = 0; i < decoding->mark_count; i++)
        if (decoding->marks[i] == mark)
            return;
    if (!isnan(mark))
        decoding->marks[decoding->mark_count++] = mark;
}

static void find_marks(tw_variable variable, tw_decoding *decoding) {
    /* Packing spreads the data over the whole range of the type, the default fill included. */
    bool packed = decoding->scale != 1 && !is_real(decoding->type) && decoding->bytes <= 2;
    double usual = packed ? NAN : types[tw_type_of(variable)].default_fill;
    double marks[TW_MARKS] = {tw_attribute_number(variable, "_FillValue", usual)};
    int64_t count = 1 + tw_attribute_numbers(variable, "missing_value", marks + 1, TW_MARKS - 1);
    for (int i = 0; i < TW_MARKS; i++)
        decoding->marks[i] = NAN;
    for (int i = 0; i < count; i++)
        add_mark(decoding, as_stored(variable, decoding, marks[i]));
}

/* CF wants a limit in the stored type. NCEP gives real ones for packed integers, which apply after
 * unpacking, and tools that unpack leave the 16-bit ones behind, which no longer apply. */
static void apply_limit(tw_variable variable, const char *attribute, double limit, bool is_upper,
                        tw_decoding *decoding) {
    nc_type type = NC_NAT;
    nc_inq_atttype(variable.file, variable.id, attribute, &type);
    if (isnan(limit) || (is_real(decoding->type) && type == NC_SHORT))
        return;
    if (is_real(type) && !is_real(decoding->type)) {
        limit = round((limit - decoding->offset) / decoding->scale);
        is_upper ^= decoding->scale < 0;
    } else {
        limit = as_stored(variable, decoding, limit);
    }
    if (is_upper)
        decoding->high = fmin(decoding->high, limit);
    else
        decoding->low = fmax(decoding->low, limit);
}

static void find_range(tw_variable variable, tw_decoding *decoding) {
    double range[2];
    if (tw_attribute_numbers(variable, "valid_range", range, 2) == 2 && range[0] < range[1]) {
        apply_limit(variable, "valid_range", range[0], false, decoding);
        apply_limit(variable, "valid_range", range[1], true, decoding);
    }
    apply_limit(variable, "valid_min", tw_attribute_number(variable, "valid_min", NAN), false,
                decoding);
    apply_limit(variable, "valid_max", tw_attribute_number(variable, "valid_max", NAN), true,
                decoding);
}

static tw_status find_packing(tw_variable variable, tw_decoding *decoding) {
    nc_type type = tw_type_of(variable);
    if (!tw_is_numeric(type))
        return tw_refuse(variable, "does not hold numbers");
    *decoding = (tw_decoding){
        .type = tw_says(variable, "_Unsigned", "true") ? types[type].unsigned_type : type,
        .bytes = types[type].bytes,
        .scale = tw_attribute_number(variable, "scale_factor", 1),
        .offset = tw_attribute_number(variable, "add_offset", 0),
        .low = -DBL_MAX,
        .high = DBL_MAX};
    if (!isfinite(decoding->scale) || !isfinite(decoding->offset))
        return tw_refuse(variable, "has a scale_factor or add_offset that is not finite");
    if (tw_says(variable, "scale_factor", "*") || tw_says(variable, "add_offset", "*"))
        return tw_refuse(variable, "has text for its scale_factor or add_offset");
    find_marks(variable, decoding);
    return TW_OK;
}

tw_status tw_find_decoding(tw_variable variable, double factor, tw_decoding *decoding) {
    tw_status status = find_packing(variable, decoding);
    if (status != TW_OK)
        return status;
    find_range(variable, decoding);
    decoding->scale *= factor;
    decoding->offset *= factor;
    return TW_OK;
}

/* Written without branches, so that the compiler makes vector code of it. */
#define DECODE(type)                                                                               \
    for (int64_t i = 0; i < count; i++) {                                                          \
        double number = (double)((const type *)stored)[i];                                         \
        bool missing = (number < rule.low) | (number > rule.high) | (number == rule.marks[0]) |    \
                       (number == rule.marks[1]) | (number == rule.marks[2]);                      \
        values[i] = number * rule.scale + (missing ? NAN : rule.offset);                           \
    }                                                                                              \
    return

void tw_decode(const tw_decoding *decoding, const void *restrict stored, int64_t count,
               double *restrict values) {
    const tw_decoding rule = *decoding;
    switch (rule.type) {
    case NC_BYTE:
        DECODE(int8_t);
    case NC_UBYTE:
        DECODE(uint8_t);
    case NC_SHORT:
        DECODE(int16_t);
    case NC_USHORT:
        DECODE(uint16_t);
    case NC_INT:
        DECODE(int32_t);
    case NC_UINT:
        DECODE(uint32_t);
    case NC_INT64:
        DECODE(int64_t);
    case NC_UINT64:
        DECODE(uint64_t);
    case NC_FLOAT:
        DECODE(float);
    default:
        DECODE(double);
    }
}

tw_status tw_read_numbers(tw_variable variable, const size_t *start, const size_t *count,
                          double *values) {
    tw_decoding decoding;
    tw_status status = find_packing(variable, &decoding);
    if (status != TW_OK)
        return status;
    tw_shape shape = tw_shape_of(variable);
    for (int place = 0; count && place < shape.rank && shape.rank <= TW_MAX_RANK; place++)
        shape.lengths[place] = (int64_t)count[place];
    void *stored = tw_allocate(tw_size_of(&shape), decoding.bytes);
    if (!stored)
        return tw_fail_memory("coordinates");
    status = tw_check_read(variable,
                           count ? nc_get_vara(variable.file, variable.id, start, count, stored)
                                 : nc_get_var(variable.file, variable.id, stored));
    if (status == TW_OK)
        tw_decode(&decoding, stored, tw_size_of(&shape), values);
    tw_free(stored);
    return status;
}

tw_status tw_read_along(tw_variable variable, int dimension, double *values) {
    tw_shape shape = tw_shape_of(variable);
    size_t start[TW_MAX_RANK] = {0}, count[TW_MAX_RANK];
    int along = tw_place_of(&shape, dimension);
    for (int place = 0; place < TW_MAX_RANK; place++)
        count[place] = place == along ? (size_t)shape.lengths[place] : 1;
    return tw_read_numbers(variable, start, count, values);
}
