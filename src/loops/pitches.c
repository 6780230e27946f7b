#include "loops/pitches.h"

#include <inttypes.h>
#include <string.h>

static const char OPENING[] = "pitch(";
enum { OPENING_LENGTH = sizeof OPENING - 1 };
#define WIDEST_PITCH (INT64_C(1) << 48)

static bool is_pitch(const tw_parameter *parameter) {
    return parameter->name && strncmp(parameter->name, OPENING, OPENING_LENGTH) == 0;
}

tw_analysis_options tw_without_pitches(tw_arena *arena, const tw_analysis_options *options) {
    tw_analysis_options others = *options;
    tw_parameter *kept = NULL;
    others.parameter_count = 0;
    for (int k = 0; k < options->parameter_count; k++)
        if (!is_pitch(&options->parameters[k]))
            *TW_APPEND(arena, kept, others.parameter_count) = options->parameters[k];
    others.parameters = kept;
    return others;
}

static bool set_pitch(tw_nest *nest, const tw_parameter *pitch) {
    const char *name = pitch->name + OPENING_LENGTH;
    bool found = false;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++) {
            tw_variable *variable = &nest->variables[statement->references[r].variable];
            size_t length = strlen(variable->name);
            if (tw_row_subscript(&statement->references[r]) >= 0 &&
                strncmp(name, variable->name, length) == 0 && strcmp(name + length, ")") == 0) {
                variable->pitch = pitch->value;
                found = true;
            }
        }
    }
    return found;
}

tw_status tw_apply_pitches(const char *path, const tw_analysis_options *options,
                           tw_program *program) {
    for (int k = 0; k < options->parameter_count; k++) {
        const tw_parameter *pitch = &options->parameters[k];
        if (!is_pitch(pitch))
            continue;
        if (pitch->value < 1 || pitch->value > WIDEST_PITCH)
            return tw_fail(TW_BAD_INPUT, "%s: rows cannot lie %" PRId64 " bytes apart", pitch->name,
                           pitch->value);
        bool found = false;
        for (int n = 0; n < program->nest_count; n++)
            found |= set_pitch(&program->nests[n], pitch);
        if (!found)
            return tw_fail(TW_BAD_INPUT, "%s: no loop goes through row pointers for %s", path,
                           pitch->name);
    }
    return TW_OK;
}
