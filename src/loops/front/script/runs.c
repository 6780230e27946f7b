#include "loops/front/script/runs.h"

#include "loops/front/script/extent.h"

#include <string.h>

/* The time to schedule a run grows faster than its length. */
enum { LONGEST_RUN = 6 };

static bool share_array(const tw_nest *a, const tw_nest *b) {
    for (const tw_variable *u = a->variables; u < a->variables + a->variable_count; u++)
        for (const tw_variable *v = b->variables; v < b->variables + b->variable_count; v++)
            if (!u->is_scalar && !v->is_scalar && !strcmp(u->name, v->name))
                return true;
    return false;
}

static bool goes_on(const tw_script_file *file, const tw_script *first, const tw_script *next) {
    if (!extent_is_blank(file->source + next[-1].end, file->source + next->begin))
        return false;
    while (first < next && !share_array(&first->nest, &next->nest))
        first++;
    return first < next;
}

int runs_measure(const tw_script_file *file, int first, syntax *const *statements, int count) {
    int length = 0;
    for (; length < count && length < LONGEST_RUN; length++) {
        const syntax *s = statements[length];
        const tw_script *own = s && s->kind == SYNTAX_LOOP ? &file->scripts[first + length] : NULL;
        if (!own || own->refusal || (length && !goes_on(file, own - length, own)))
            break;
    }
    return length;
}

const syntax *runs_enclose(tw_arena *arena, syntax **loops, int count) {
    syntax *whole = TW_NEW(arena, syntax, 1), *body = TW_NEW(arena, syntax, 1);
    *body = (syntax){.kind = SYNTAX_BLOCK,
                     .type = loops[0]->type,
                     .place = loops[0]->place,
                     .count = count,
                     .parts = loops};
    body->place.end = loops[count - 1]->place.end;
    body->place.last_line = loops[count - 1]->place.last_line;
    for (int k = 0; k < count; k++)
        body->height = loops[k]->height > body->height ? loops[k]->height : body->height;
    *whole = (syntax){.kind = SYNTAX_LOOP,
                      .type = body->type,
                      .place = body->place,
                      .count = LOOP_PARTS,
                      .parts = TW_NEW(arena, syntax *, LOOP_PARTS),
                      .scope = loops[0]->scope,
                      .height = body->height + 1};
    whole->parts[LOOP_BODY] = body;
    return whole;
}
