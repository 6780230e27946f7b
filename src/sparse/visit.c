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
    visit->count = 0;
    visit->read(visit->context, panel, visit->batch, kept, visit->mirrored);
}

void tw_visit_panel(const tw_panel *panel, tw_precision precision, tw_entry_reader *read,
                    void *context) {
    tw_visit visit = {.panel = panel,
                      .precision = precision,
                      .lanes = TW_LINE_BYTES / (int)tw_precision_bytes(precision),
                      .read = read,
                      .context = context};
    for (int32_t i = 0; i < panel->run_count; i++) {
        const tw_run *run = &panel->runs[i];
        if (visit.mirrored != (run->form & TW_FORM_MIRRORED)) {
            tw_visit_flush(&visit);
            visit.mirrored = !visit.mirrored;
        }
        tw_encodings[run->encoding]->visit(run, &visit);
    }
    tw_visit_flush(&visit);
}
