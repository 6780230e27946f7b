#include "cli/speed.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "report/progress.h"
#include "report/text.h"

#include <math.h>

/* The first products fill the caches and balance the threads, so several are needed. */
enum { FEW_PRODUCTS = 5, MANY_PRODUCTS = 100 };
static const double BRIEF_SECONDS = 0.005, SLOW_SECONDS = 0.1;

tw_status cli_multiply(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                       double *seconds) {
    double start = tw_seconds();
    tw_status status =
        tw_sparse_multiply_many(a->tiled, TW_NO_TRANSPOSE, TW_COLUMN_MAJOR, x->cols, 1, x->values,
                                tw_max(x->rows, 1), 0, y->values, tw_max(y->rows, 1));
    *seconds = tw_seconds() - start;
    return status;
}

static bool wants_another(int products, double spent, double fastest) {
    if (isfinite(fastest) && spent + fastest > SLOW_SECONDS)
        return false;
    return products < FEW_PRODUCTS || (products < MANY_PRODUCTS && spent < BRIEF_SECONDS);
}

tw_status cli_speed_measure(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                            double seconds, cli_speed *speed) {
    tw_progress_show("Measuring the machine's limit");
    /* No more of x is read than there are entries. */
    int64_t elements = (tw_min(x->rows, a->info.entries) + y->rows) * x->cols;
    *speed =
        (cli_speed){.seconds = seconds,
                    .operations = 2.0 * (double)a->info.entries * (double)x->cols,
                    .bytes = a->info.bytes + elements * (int64_t)tw_precision_bytes(x->precision)};
    double spent = 0;
    for (int products = 0; wants_another(products, spent, speed->seconds); products++) {
        tw_status status = cli_multiply(a, x, y, &seconds);
        if (status != TW_OK)
            return status;
        spent += seconds;
        speed->seconds = fmin(speed->seconds, seconds);
    }
    tw_sparse_balance balance;
    tw_sparse_get_balance(a->tiled, &balance);
    speed->threads = balance.threads;
    return tw_machine_limit(speed->bytes, speed->operations, x->precision, &speed->limit);
}

static double share_of_limit(const cli_speed *speed) {
    return speed->limit.seconds / speed->seconds;
}

void cli_speed_record(const cli_speed *speed, json_t *result) {
    tw_machine machine;
    tw_machine_describe(&machine);
    json_t *product = tw_json_add_object(result, "product");
    tw_json_set_number(product, "seconds", speed->seconds);
    tw_json_set_number(product, "flops", speed->operations / speed->seconds);
    tw_json_set_count(product, "bytes", speed->bytes);
    tw_json_set_text(product, "limit", speed->limit.name);
    tw_json_set_number(product, "limit_seconds", speed->limit.seconds);
    tw_json_set_number(product, "share_of_limit", share_of_limit(speed));
    tw_json_set_text(product, "isa", machine.isa);
    tw_json_set_count(product, "threads", speed->threads);
}

void cli_speed_add_rows(const cli_speed *speed, tw_table *table) {
    tw_machine machine;
    tw_machine_describe(&machine);
    tw_table_rowf(table, "Product", "%s, %s (%s, %s)", tw_text_seconds(speed->seconds).text,
                  tw_text_rate(speed->operations / speed->seconds, "FLOP").text, machine.isa,
                  tw_text_counted(speed->threads, "thread", "threads").text);
    const tw_limit *limit = &speed->limit;
    bool is_peak =
        speed->operations / limit->flops > (double)speed->bytes / limit->bytes_per_second;
    tw_table_rowf(table, "", "%s of this machine's limit, the %s of %s",
                  tw_text_percent(share_of_limit(speed)).text, limit->name,
                  is_peak ? tw_text_rate(limit->flops, "FLOP").text
                          : tw_text_rate(limit->bytes_per_second, "B").text);
}
