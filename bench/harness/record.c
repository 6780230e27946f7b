#include "harness/record.h"

#include "base/clock.h"
#include "tilewright/machine.h"

static const double peak_seconds = 1;

static void record_seconds(json_t *object, const tw_rival *rival) {
    tw_summary seconds = tw_rival_seconds(rival);
    tw_json_set_number(object, "seconds", seconds.median);
    tw_json_set_number(object, "seconds_low", seconds.low);
    tw_json_set_number(object, "seconds_high", seconds.high);
    tw_json_set_number(object, "confidence", seconds.confidence);
    tw_json_set_count(object, "samples", seconds.samples);
}

static void record_rival(json_t *object, const tw_rival *rival) {
    static const char *const states[] = {
        [TW_RIVAL_WAITING] = "waiting",   [TW_RIVAL_TIMED] = "timed",
        [TW_RIVAL_OUTPACED] = "outpaced", [TW_RIVAL_WRONG] = "wrong",
        [TW_RIVAL_FAILED] = "failed",     [TW_RIVAL_MISSING] = "missing"};
    tw_json_set_text(object, "name", rival->peer ? rival->peer : "tilewright");
    tw_json_set_text(object, "variant", rival->variant.text);
    tw_json_set_count(object, "threads", rival->threads);
    tw_json_set_text(object, "state", states[rival->state]);
    tw_json_set_number(object, "entry_seconds", rival->entry_seconds);
    if (rival->steps)
        tw_json_set_count(object, "steps", rival->steps);
    if (rival->error > 0)
        tw_json_set_number(object, "error", rival->error);
    if (tw_rival_is_correct(rival))
        record_seconds(object, rival);
    else
        tw_json_set_text(object, "fault", rival->fault.text);
}

/* The interval pairs the far ends of the two times' intervals, which errs on the wide side. */
static void record_ratio(json_t *run, const tw_rival *ours, const tw_rival *peer) {
    tw_summary our = tw_rival_seconds(ours), their = tw_rival_seconds(peer);
    record_rival(tw_json_add_object(run, "fastest_peer"), peer);
    tw_json_set_number(run, "ratio", their.median / our.median);
    tw_json_set_number(run, "ratio_low", their.low / our.high);
    tw_json_set_number(run, "ratio_high", their.high / our.low);
}

/* One of the machine's slow spells can last through a measurement of the peak, which would flatter
 * our share of it. So the highest yet is the one that counts. */
static tw_status measure_limit(tw_board *board, int threads, tw_work work, tw_limit *limit) {
    tw_set_threads(threads);
    tw_status status =
        tw_machine_limit(work.bytes, work.operations, board->settings->precision, limit);
    tw_set_threads(board->settings->threads);
    if (status != TW_OK)
        return status;
    double *peak = &board->peaks[threads > 1];
    limit->flops = *peak = fmax(*peak, limit->flops);
    limit->seconds = fmax((double)work.bytes / limit->bytes_per_second, work.operations / *peak);
    return TW_OK;
}

void tw_record_peaks(tw_board *board) {
    for (double end = tw_seconds() + peak_seconds; tw_seconds() < end;)
        for (int all = 0; all <= 1; all++)
            (void)measure_limit(board, all ? board->settings->threads : 1, (tw_work){0},
                                &(tw_limit){0});
}

static tw_status record_limit(json_t *run, tw_board *board, const tw_rival *ours, tw_work work) {
    tw_limit limit;
    tw_status status = measure_limit(board, ours->threads, work, &limit);
    if (status != TW_OK)
        return status;
    double least = limit.seconds * work.passes * (double)(ours->steps ? ours->steps : 1);
    tw_json_set_number(run, "peak_flops", limit.flops);
    tw_json_set_text(run, "limit", limit.name);
    tw_json_set_number(run, "limit_share", least / tw_rival_seconds(ours).median);
    return TW_OK;
}

static void record_version(const tw_board *board, const tw_rival *rival) {
    if (rival->state == TW_RIVAL_MISSING)
        tw_json_set_text(board->peers, rival->peer, rival->fault.text);
    else if (*rival->version.text)
        tw_json_set_text(board->peers, rival->peer, rival->version.text);
}

tw_status tw_record_contest(tw_board *board, const tw_contest *contest, const char *const *groups,
                            tw_work work, json_t **runs) {
    json_t *record = tw_json_append_object(board->cases);
    tw_json_set_text(record, "name", contest->name);
    json_t *group_names = tw_json_add_array(record, "groups");
    for (; *groups; groups++)
        json_array_append_new(group_names, tw_json_text(*groups));
    *runs = tw_json_add_array(record, "runs");
    json_t *rivals = tw_json_add_array(record, "rivals");
    tw_status status = TW_OK;
    for (int i = 0; i < contest->rival_count && status == TW_OK; i++) {
        const tw_rival *rival = &contest->rivals[i];
        record_rival(tw_json_append_object(rivals), rival);
        if (rival->peer) {
            record_version(board, rival);
        } else if (!tw_rival_is_correct(rival)) {
            tw_json_set_text(record, "fault", rival->fault.text);
        } else if (!rival->is_aside) {
            json_t *run = tw_json_append_object(*runs);
            record_rival(run, rival);
            const tw_rival *peer = tw_contest_fastest_peer(contest, rival->threads);
            if (peer)
                record_ratio(run, rival, peer);
            status = record_limit(run, board, rival, work);
        }
    }
    return status;
}

/* A peer that left early had few turns, so it gets the low end of its interval. */
void tw_record_stock_ratio(const tw_contest *contest, json_t *run) {
    const tw_rival *peer =
        tw_contest_fastest_without(contest, (int)tw_number_at(run, "threads"), "as-intel");
    if (!peer)
        return;
    tw_summary their = tw_rival_seconds(peer);
    double seconds = peer->state == TW_RIVAL_OUTPACED ? their.low : their.median;
    tw_json_set_number(run, "stock_ratio", seconds / tw_number_at(run, "seconds"));
}

void tw_record_time_of(json_t *run, const char *key, const tw_rival *rival) {
    if (rival)
        tw_json_set_number(run, key, tw_rival_seconds(rival).median / tw_number_at(run, "seconds"));
}

void tw_record_skip(tw_board *board, const char *name, const char *reason) {
    json_t *record = tw_json_append_object(board->skipped);
    tw_json_set_text(record, "name", name);
    tw_json_set_text(record, "reason", reason);
}

/* An allocation may succeed beyond the memory there is, and filling it would get us killed. */
bool tw_skip_if_too_large(tw_board *board, const char *name, double bytes) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    if (bytes <= (double)machine.memory_bytes)
        return false;
    tw_record_skip(board, name, "there is not enough memory for every rival's arrays");
    return true;
}
