/* tilewright inspect */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "cli/matrix.h"
#include "cli/structure.h"
#include "io/output.h"
#include "report/progress.h"
#include "report/spy.h"
#include "report/text.h"

static struct {
    bool as_stored;
    const char *spy;
    cli_matrix_settings matrix;
} settings;

typedef struct format_size {
    const char *key, *title;
    int64_t bytes;
} format_size;

enum { FORMAT_COUNT = 7, CRS = 1 };

typedef struct findings {
    cli_matrix a;
    tw_csr csr;
    cli_structure structure;
    format_size formats[FORMAT_COUNT];
} findings;

static tw_status find_sizes(findings *f) {
    tw_format_sizes sizes = {0};
    tw_status status = tw_sparse_format_sizes(&f->a.arrays, &sizes);
    const format_size formats[FORMAT_COUNT] = {
        {"coo", "COO", sizes.coo},
        [CRS] = {"crs", "CRS", sizes.crs},
        {"pcrs", "PCRS", sizes.pcrs},
        {"bcrs2x2", "BCRS 2x2", sizes.bcrs2x2},
        {"bcoo4x4", "BCOO 4x4", sizes.bcoo4x4},
        {"cbcoo", "CBCOO", sizes.cbcoo},
        {"tuned", "tuned", f->a.info.bytes},
    };
    for (int i = 0; i < FORMAT_COUNT; i++)
        f->formats[i] = formats[i];
    return status;
}

static tw_status examine(const char *path, findings *f) {
    tw_status status =
        cli_matrix_read(path, (tw_read_options){.as_stored = settings.as_stored}, false, &f->a);
    if (status == TW_OK)
        status = cli_matrix_build(&settings.matrix, &f->a);
    if (status != TW_OK)
        return status;
    tw_progress_show("Examining the structure");
    status = find_sizes(f);
    if (status == TW_OK)
        status = tw_csr_from_arrays(&f->a.arrays, TW_NO_TRANSPOSE, &f->csr);
    return status == TW_OK ? cli_structure_find(&f->csr, &f->structure) : status;
}

static tw_status write_picture(const tw_csr *csr, const char *path) {
    void *png;
    size_t bytes;
    tw_status status = tw_spy_encode_png(csr, &png, &bytes);
    if (status != TW_OK)
        return status;
    status = tw_output_save(path, png, bytes);
    tw_free(png);
    return status;
}

static double ratio(int64_t part, int64_t whole) { return (double)part / (double)whole; }

static int64_t duplicates(const findings *f) { return f->a.arrays.entries - f->a.info.entries; }

static void record_structure(const findings *f, json_t *object) {
    const cli_structure *s = &f->structure;
    tw_json_set_count(object, "shortest_row", s->shortest_row);
    tw_json_set_number(object, "mean_row", ratio(f->a.info.entries, f->a.info.rows));
    tw_json_set_count(object, "longest_row", s->longest_row);
    tw_json_set_count(object, "empty_rows", s->empty_rows);
    tw_json_set_count(object, "empty_cols", s->empty_cols);
    tw_json_set_count(object, "lower_bandwidth", s->lower_bandwidth);
    tw_json_set_count(object, "upper_bandwidth", s->upper_bandwidth);
    tw_json_set_number(object, "pattern_symmetry",
                       s->off_diagonal ? ratio(s->mirrored, s->off_diagonal) : 1);
    tw_json_set_count(object, "nonzero_diagonal", s->nonzero_diagonal);
    tw_json_set_count(object, "positive_diagonal", s->positive_diagonal);
    tw_json_set_count(object, "dominant_rows", s->dominant_rows);
    tw_json_set_number(object, "smallest", s->smallest);
    tw_json_set_number(object, "largest", s->largest);
    tw_json_set_count(object, "stored_zeros", s->stored_zeros);
    tw_json_set_count(object, "not_finite", s->not_finite);
    tw_json_set_count(object, "duplicates", duplicates(f));
}

static void record(const findings *f, json_t *result) {
    const tw_sparse_info *info = &f->a.info;
    cli_matrix_record(&f->a, result);
    record_structure(f, tw_json_add_object(result, "structure"));
    json_t *bytes = tw_json_add_object(result, "bytes");
    for (int i = 0; i < FORMAT_COUNT; i++)
        tw_json_set_count(bytes, f->formats[i].key, f->formats[i].bytes);
    json_t *encodings = tw_json_add_object(result, "encodings");
    for (int encoding = TW_ENCODING_AUTO + 1; encoding < TW_ENCODING_COUNT; encoding++) {
        json_t *use = tw_json_add_object(encodings, tw_encoding_name(encoding));
        tw_json_set_count(use, "entries", info->encodings[encoding].entries);
        tw_json_set_count(use, "blocks", info->encodings[encoding].blocks);
        tw_json_set_count(use, "bytes", info->encodings[encoding].bytes);
    }
    tw_json_set_flag(result, "one_triangle", info->one_triangle);
    tw_json_set_flag(result, "shares_values", info->shares_values);
    tw_json_set_flag(result, "renumbered", info->renumbered);
    tw_json_set_text(result, "spy", settings.spy);
}

/* "; 3 things", or nothing if there are none. */
static tw_text remark(int64_t count, const char *singular, const char *plural) {
    return count ? tw_text_of("; %s", tw_text_counted(count, singular, plural).text)
                 : (tw_text){""};
}

static tw_text describe_symmetry(const findings *f) {
    const cli_structure *s = &f->structure;
    if (f->a.info.symmetric)
        return tw_text_of("in pattern and values");
    if (s->mirrored == s->off_diagonal)
        return tw_text_of("in pattern only");
    if (settings.as_stored && f->a.file.symmetry != TW_GENERAL)
        return tw_text_of("declared by the file; only the stored triangle is counted here");
    return tw_text_of("none; %s of %s entries off the diagonal have a mirror image",
                      tw_text_count(s->mirrored).text, tw_text_count(s->off_diagonal).text);
}

static tw_text describe_values(const findings *f) {
    const cli_structure *s = &f->structure;
    if (f->a.file.is_pattern)
        return tw_text_of("none in the file, so each is taken as 1");
    if (s->stored_zeros + s->not_finite == f->a.info.entries)
        return tw_text_of("no ordinary ones");
    return tw_text_of("magnitudes from %.3g to %.3g", s->smallest, s->largest);
}

static void add_structure(const findings *f, tw_table *table) {
    const cli_structure *s = &f->structure;
    const tw_sparse_info *info = &f->a.info;
    if (info->rows == info->cols)
        tw_table_row(table, "Symmetry", describe_symmetry(f).text);
    tw_table_rowf(table, "Rows", "%s to %s entries, %.1f on average%s%s",
                  tw_text_count(s->shortest_row).text, tw_text_count(s->longest_row).text,
                  ratio(info->entries, info->rows),
                  remark(s->empty_rows, "empty row", "empty rows").text,
                  remark(s->empty_cols, "empty column", "empty columns").text);
    tw_table_rowf(table, "Bandwidth", "%s below the diagonal, %s above",
                  tw_text_count(s->lower_bandwidth).text, tw_text_count(s->upper_bandwidth).text);
    tw_table_rowf(table, "Diagonal", "%s positive, %s negative, %s zero; dominant in %s",
                  tw_text_count(s->positive_diagonal).text,
                  tw_text_count(s->nonzero_diagonal - s->positive_diagonal).text,
                  tw_text_count(tw_min(info->rows, info->cols) - s->nonzero_diagonal).text,
                  tw_text_counted(s->dominant_rows, "row", "rows").text);
    tw_table_rowf(table, "Values", "%s%s%s%s", describe_values(f).text,
                  remark(s->stored_zeros, "stored zero", "stored zeros").text,
                  remark(s->not_finite, "is NaN or Inf", "are NaN or Inf").text,
                  remark(duplicates(f), "duplicate summed", "duplicates summed").text);
}

static void print_formats(const findings *f, FILE *stream) {
    tw_table table = {.align = "lrr"};
    tw_table_row(&table, "Format", "size", "of CRS");
    for (const format_size *format = f->formats; format < f->formats + FORMAT_COUNT; format++)
        tw_table_row(&table, format->title, tw_text_bytes(format->bytes).text,
                     tw_text_percent(ratio(format->bytes, f->formats[CRS].bytes)).text);
    fputc('\n', stream);
    tw_table_print(&table, stream);
}

static void print_encodings(const tw_sparse_info *info, FILE *stream) {
    tw_table table = {.align = "lrrr"};
    tw_table_row(&table, "Tuned with", "entries", "size", "bytes an entry");
    for (int encoding = TW_ENCODING_AUTO + 1; encoding < TW_ENCODING_COUNT; encoding++) {
        const tw_encoding_use *use = &info->encodings[encoding];
        if (use->entries)
            tw_table_row(&table, tw_encoding_name(encoding),
                         tw_text_percent(ratio(use->entries, info->entries)).text,
                         tw_text_bytes(use->bytes).text,
                         tw_text_of("%.2f", ratio(use->bytes, use->entries)).text);
    }
    fputc('\n', stream);
    tw_table_print(&table, stream);
    if (info->one_triangle)
        fputs("One triangle is stored for both.\n", stream);
    if (info->shares_values)
        fputs("Repeated values are stored once.\n", stream);
    if (info->renumbered)
        fputs("Rows and columns are renumbered, to bring entries near the diagonal.\n", stream);
}

static tw_status print(const findings *f, FILE *stream) {
    bool has_entries = f->a.info.entries > 0;
    tw_table table = {0};
    cli_matrix_add_rows(&f->a, &table);
    if (has_entries)
        add_structure(f, &table);
    if (settings.spy)
        tw_table_row(&table, "Spy plot", settings.spy);
    tw_progress_clear();
    tw_table_print(&table, stream);
    fputc('\n', stream);
    tw_status status = tw_spy_print(&f->csr, stream);
    print_formats(f, stream);
    if (has_entries)
        print_encodings(&f->a.info, stream);
    return status;
}

static tw_status run(cli_job *job) {
    findings f = {0};
    tw_status status = cli_prepare_output(&settings.spy, job);
    if (status == TW_OK)
        status = examine(job->operands[0], &f);
    if (status == TW_OK && settings.spy)
        status = write_picture(&f.csr, settings.spy);
    if (status == TW_OK)
        record(&f, job->result);
    if (status == TW_OK && !job->json)
        status = print(&f, job->text);
    tw_csr_free(&f.csr);
    cli_matrix_free(&f.a);
    return status;
}

static const cli_option options[] = {
    {"as-stored", 0, NULL, "leave the stored triangle of a symmetric file unmirrored",
     .flag = &settings.as_stored},
    {"spy", 0, "OUT.png", "write a larger spy plot as a picture", .text = &settings.spy},
    {CLI_PRECISION_OPTION(settings.matrix)},
    {CLI_ENCODING_OPTION(settings.matrix)},
    {0},
};

const cli_command cli_inspect_command = {
    .name = "inspect",
    .summary = "show a matrix's structure, a spy plot, and its size in each format",
    .operands = "A",
    .least_operands = 1,
    .most_operands = 1,
    .details = "Shows the structure of a matrix, where its entries lie, its size in the classic\n"
               "sparse formats, and the encodings that Tilewright's own format, 'tuned', chose.\n",
    .examples = "  tilewright inspect A.mtx.gz --spy A.png\n"
                "  tilewright inspect A.mtx.gz --precision single --as-stored --json\n",
    .options = options,
    .run = run,
};
