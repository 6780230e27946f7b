#include "harness/record.h"

#include "tilewright/machine.h"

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

static tw_status record_limit(json_t *run, const tw_settings *settings, const tw_rival *ours,
                              tw_work work) {
    tw_limit limit;
    tw_set_threads(ours->threads);
    tw_status status = tw_machine_limit(work.bytes, work.operations, settings->precision, &limit);
    tw_set_threads(settings->threads);
    if (status != TW_OK)
        return status;
    double least = limit.seconds * work.passes * (double)(ours->steps ? ours->steps : 1);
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
        } else {
            json_t *run = tw_json_append_object(*runs);
            record_rival(run, rival);
            const tw_rival *peer = tw_contest_fastest_peer(contest, rival->threads);
            if (peer)
                record_ratio(run, rival, peer);
            status = record_limit(run, board->settings, rival, work);
        }
    }
    return status;
}

void tw_record_skip(tw_board *board, const char *name, const char *reason) {
    json_t *record = tw_json_append_object(board->skipped);
    tw_json_set_text(record, "name", name);
    tw_json_set_text(record, "reason", reason);
}
