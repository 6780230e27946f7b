#include "io/netcdf/classic.h"

#include "base/memory.h"

#include <math.h>
#include <netcdf.h>
#include <sys/stat.h>

/* Sizes are doubles, which hold any real file's exactly and do not overflow on a damaged one. */
typedef struct header {
    FILE *stream;
    double file_bytes;
    int count_bytes, offset_bytes;
    bool broken;
    int64_t dimension_count;
    double *lengths; /* 0 for the record dimension */
    double fixed_end, first_record_end, record_bytes, last_record_bytes;
    int64_t record_variables;
} header;

static double take_number(header *from, int bytes) {
    double value = 0;
    for (int i = 0; i < bytes && !from->broken; i++) {
        int byte = getc(from->stream);
        from->broken = byte == EOF;
        value = value * 256 + byte;
    }
    return from->broken ? 0 : value;
}

/* Of things in the header, each of which takes at least a byte. */
static int64_t take_count(header *from) {
    double count = take_number(from, from->count_bytes);
    from->broken |= count > from->file_bytes;
    return from->broken ? 0 : (int64_t)count;
}

static int64_t take_list_length(header *from) {
    take_number(from, 4);
    return take_count(from);
}

static int take_type_bytes(header *from) {
    static const int bytes[NC_UINT64 + 1] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    double type = take_number(from, 4);
    from->broken |= type < NC_BYTE || type > NC_UINT64;
    return from->broken ? 0 : bytes[(int)type];
}

static double padded(double bytes) { return 4 * ceil(bytes / 4); }

static void skip_array(header *from, int element_bytes) {
    double bytes = padded((double)take_count(from) * element_bytes);
    from->broken |= fseeko(from->stream, (off_t)bytes, SEEK_CUR) != 0;
}

static void skip_attributes(header *from) {
    for (int64_t left = take_list_length(from); left > 0 && !from->broken; left--) {
        skip_array(from, 1);
        skip_array(from, take_type_bytes(from));
    }
}

static void take_variable(header *from) {
    skip_array(from, 1);
    double values = 1;
    bool has_records = false;
    for (int64_t left = take_count(from); left > 0 && !from->broken; left--) {
        int64_t dimension = take_count(from);
        from->broken |= dimension >= from->dimension_count;
        double length = from->broken ? 1 : from->lengths[dimension];
        has_records |= length == 0;
        values *= fmax(length, 1);
    }
    skip_attributes(from);
    double bytes = values * take_type_bytes(from);
    take_number(from, from->count_bytes); /* the stated size, which saturates at 4 GiB */
    double end = take_number(from, from->offset_bytes) + bytes;
    if (!has_records) {
        from->fixed_end = fmax(from->fixed_end, end);
        return;
    }
    from->first_record_end = fmax(from->first_record_end, end);
    from->record_bytes += padded(bytes);
    from->last_record_bytes = bytes;
    from->record_variables++;
}

static double needed_bytes(const header *from, double records) {
    if (records == 0 || from->record_variables == 0)
        return from->fixed_end;
    /* The records of a lone variable are not padded. */
    double stride = from->record_variables == 1 ? from->last_record_bytes : from->record_bytes;
    return fmax(from->fixed_end, from->first_record_end + (records - 1) * stride);
}

tw_status tw_check_classic_length(FILE *stream, int version, const char *path) {
    enum { MOST_DIMENSIONS = 1 << 20 };
    struct stat facts;
    header from = {.stream = stream,
                   .file_bytes = fstat(fileno(stream), &facts) == 0 ? (double)facts.st_size : 0,
                   .count_bytes = version == 5 ? 8 : 4,
                   .offset_bytes = version == 1 ? 4 : 8};
    double records = take_number(&from, from.count_bytes);
    from.dimension_count = take_list_length(&from);
    from.broken |= from.dimension_count > MOST_DIMENSIONS;
    from.lengths = tw_allocate_zeroed(from.broken ? 0 : from.dimension_count, sizeof(double));
    if (!from.lengths)
        return tw_fail_memory("a file's header");
    for (int64_t i = 0; i < from.dimension_count && !from.broken; i++) {
        skip_array(&from, 1);
        from.lengths[i] = take_number(&from, from.count_bytes);
    }
    skip_attributes(&from);
    for (int64_t left = take_list_length(&from); left > 0 && !from.broken; left--)
        take_variable(&from);
    tw_free(from.lengths);

    if (from.broken)
        return tw_fail(TW_BAD_INPUT, "%s: the header is cut short or damaged; download it again",
                       path);
    if (from.file_bytes < needed_bytes(&from, records))
        return tw_fail(TW_BAD_INPUT,
                       "%s: the file is cut short, with %.0f of its %.0f bytes; download it again",
                       path, from.file_bytes, needed_bytes(&from, records));
    return TW_OK;
}
