#include "sparse/visit.h"

#include "base/memory.h"
#include "sparse/encodings/encoding.h"

void tw_visit_flush(tw_visit *visit) {
    const tw_panel *panel = visit->panel;
    int kept = 0;
    for (int64_t i = 0; i < visit->count; i++) {
        tw_entry entry = visit->batch[i];
        entry.row += panel->first_row;
        visit->batch[kept] = entry;
        kept += !tw_is_hole(tw_load_real(panel->values, visit->precision, entry.slot));
    }
    for (tw_entry *e = visit->batch; visit->numbers && e < visit->batch + kept; e++)
        *e = (tw_entry){visit->numbers[e->row], visit->numbers[e->col], e->slot};
    visit->count = 0;
    visit->read(visit->context, panel, visit->batch, kept, visit->mirrored);
}

static void start_visit(tw_visit *visit, const tw_panel *panel, tw_precision precision,
                        tw_entry_reader *read, void *context) {
    visit->panel = panel;
    visit->precision = precision;
    visit->lanes = TW_LINE_BYTES / (int)tw_precision_bytes(precision);
    visit->numbers = NULL;
    visit->mirrored = false;
    visit->read = read;
    visit->context = context;
    visit->count = 0;
}

static void visit_units(tw_visit *visit, const tw_run *run, int64_t begin, int64_t end) {
    if (visit->mirrored != (run->form & TW_FORM_MIRRORED)) {
        tw_visit_flush(visit);
        visit->mirrored = !visit->mirrored;
    }
    for (int64_t unit = begin; unit < end; unit++)
        tw_encodings[run->encoding]->visit(run, unit, visit);
}

void tw_visit_panel(const tw_panel *panel, tw_precision precision, const int32_t *numbers,
                    tw_entry_reader *read, void *context) {
    tw_visit visit;
    start_visit(&visit, panel, precision, read, context);
    visit.numbers = numbers;
    for (int32_t i = 0; i < panel->run_count; i++)
        visit_units(&visit, &panel->runs[i], 0, panel->runs[i].units);
    tw_visit_flush(&visit);
}

void tw_visit_unit(const tw_panel *panel, tw_precision precision, const tw_run *run, int64_t unit,
                   tw_entry_reader *read, void *context) {
    tw_visit visit;
    start_visit(&visit, panel, precision, read, context);
    visit_units(&visit, run, unit, unit + 1);
    tw_visit_flush(&visit);
}
