#include "cli/speed.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "report/progress.h"
#include "report/text.h"

#include <math.h>

/* The first runs fill the caches and balance the threads, so several are needed. */
enum { FEW_RUNS = 5, MANY_RUNS = 100 };
static const double BRIEF_SECONDS = 0.005, SLOW_SECONDS = 0.1;

static bool wants_another(int runs, double spent, double fastest) {
    if (isfinite(fastest) && spent + fastest > SLOW_SECONDS)
        return false;
    return runs < FEW_RUNS || (runs < MANY_RUNS && spent < BRIEF_SECONDS);
}

tw_status cli_speed_measure(cli_work *work, const void *context, cli_speed *speed) {
    tw_progress_show("Measuring the machine's limit");
    double spent = 0;
    for (int runs = 0; wants_another(runs, spent, speed->seconds); runs++) {
        double start = tw_seconds();
        tw_status status = work(context);
        double seconds = tw_seconds() - start;
        if (status != TW_OK)
            return status;
        spent += seconds;
        speed->seconds = fmin(speed->seconds, seconds);
    }
    return tw_machine_limit(speed->bytes, speed->operations, speed->precision, &speed->limit);
}

typedef struct operands {
    const cli_matrix *a;
    const cli_dense *x, *y;
} operands;

static tw_status multiply(const void *context) {
    const operands *p = context;
    return cli_matrix_multiply(p->a, p->x, p->y);
}

tw_status cli_speed_of_product(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                               double seconds, cli_speed *speed) {
    /* No more of x is read than there are entries. */
    int64_t elements = (tw_min(x->rows, a->info.entries) + y->rows) * x->cols;
    *speed =
        (cli_speed){.label = "Product",
                    .seconds = seconds,
                    .operations = 2.0 * (double)a->info.entries * (double)x->cols,
                    .bytes = a->info.bytes + elements * (int64_t)tw_precision_bytes(x->precision),
                    .precision = x->precision};
    tw_status status = cli_speed_measure(multiply, &(operands){a, x, y}, speed);
    if (a->tiled) {
        tw_sparse_balance balance;
        tw_sparse_get_balance(a->tiled, &balance);
        speed->threads = balance.threads;
    }
    return status;
}

static int most_threads(const cli_speed *speed) {
    return speed->threads > 0 ? speed->threads : tw_threads();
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
    tw_json_set_count(product, "threads", most_threads(speed));
}

void cli_speed_add_rows(const cli_speed *speed, tw_table *table) {
    tw_machine machine;
    tw_machine_describe(&machine);
    tw_table_rowf(table, speed->label, "%s, %s (%s, %s%s)", tw_text_seconds(speed->seconds).text,
                  tw_text_rate(speed->operations / speed->seconds, "FLOP").text, machine.isa,
                  most_threads(speed) > tw_max(speed->threads, 1) ? "up to " : "",
                  tw_text_counted(most_threads(speed), "thread", "threads").text);
    const tw_limit *limit = &speed->limit;
    bool is_peak =
        speed->operations / limit->flops > (double)speed->bytes / limit->bytes_per_second;
    tw_table_rowf(table, "", "%s of this machine's limit, the %s of %s",
                  tw_text_percent(share_of_limit(speed)).text, limit->name,
                  is_peak ? tw_text_rate(limit->flops, "FLOP").text
                          : tw_text_rate(limit->bytes_per_second, "B").text);
}
