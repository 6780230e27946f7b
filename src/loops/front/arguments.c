/* A function's parameters, and which of them the calls in the file give the same pointer. */
#include "loops/front/reader.h"

static bool is_call(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_CALL;
}

static int calls_with_same_pointer(const c_function *function, int first, int second) {
    int count = 0;
    for (int k = 0; k < function->call_count; k++) {
        const syntax *call = function->calls[k];
        const syntax *passed =
            second < call->count ? syntax_without_casts(call->parts[first]) : NULL;
        count += passed && passed->type->element && !syntax_any(passed, is_call, NULL) &&
                 syntax_equal(passed, syntax_without_casts(call->parts[second]));
    }
    return count;
}

static value parameter_value(reader *r, c_variable *parameter) {
    return memory_load(r, memory_variable(r, parameter), parameter->type, parameter->name);
}

static void join_if_same(reader *r, c_variable *first, c_variable *second) {
    int count = calls_with_same_pointer(r->function, first->position, second->position);
    if (!count)
        return;
    bool is_always = count == r->function->call_count;
    value pointer = parameter_value(r, first);
    if (is_always)
        memory_store(r, memory_variable(r, second), second->type, second->name, pointer);
    parameter_value(r, second).address->block->note =
        tw_arena_print(r->arena, "%s in the file passes the same pointer for %s and %s%s.",
                       is_always ? "Every call" : "A call", first->name, second->name,
                       is_always ? ", so they are one array"
                                 : "; the figures and advice do not hold for that call");
}

void arguments_receive(reader *r) {
    c_variable **parameters = r->function->parameters;
    for (int k = 0; k < r->function->parameter_count; k++) {
        parameter_value(r, parameters[k]);
        type_fix_lengths(r, parameters[k]->type);
        for (int earlier = 0; earlier < k && parameters[k]->type->kind == TYPE_POINTER; earlier++)
            if (parameters[earlier]->type->kind == TYPE_POINTER)
                join_if_same(r, parameters[earlier], parameters[k]);
    }
}
