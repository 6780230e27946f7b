/* A file with each script in the place of its nest, in the order that the model gives. */
#ifndef TW_TESTS_LOOPS_SCRIPT_REPLAY_H
#define TW_TESTS_LOOPS_SCRIPT_REPLAY_H

#include "loops/model/print.h"
#include "loops/model/script.h"

#include <stdio.h>

typedef struct replay {
    tw_arena *arena;
    FILE *out;
    const tw_script *script;
    const char **sizes, *counters[TW_MAX_LOOP_DEPTH];
} replay;

static const char replay_preamble[] =
    "static inline long long tiled_min(long long a, long long b) { return a < b ? a : b; }\n"
    "static inline long long tiled_max(long long a, long long b) { return a > b ? a : b; }\n"
    "static inline long long tiled_floor(long long a, long long b) { return a / b - (a % b < 0); "
    "}\n"
    "static int passed_over;\n"
    "#define REPLAYED\n";

static inline const char *replay_term(const replay *p, const tw_expr *e) {
    return tw_c_of_term(p->arena, e, p->sizes, p->counters);
}

/* What the nest declares lies in a block of bytes, at the model's own addresses. */
static inline const char *replay_place(const replay *p, const tw_reference *model) {
    const tw_script_reference *own = &p->script->references[model->number];
    const char *subscripts[TW_MAX_RANK], *position = "0";
    for (int d = 0; d < model->rank; d++)
        subscripts[d] = replay_term(p, model->subscripts[d].index);
    if (!p->script->variables[model->variable].is_declared_inside)
        return tw_code_fill(p->arena, own->spelling, NULL, subscripts);
    for (int d = 0; d < model->rank; d++)
        position = tw_arena_print(p->arena, "%s + (%s) * (%s)", position, subscripts[d],
                                  replay_term(p, model->subscripts[d].stride));
    return tw_arena_print(p->arena, "(*(%s *)((char *)inside_%d + %s + %d))", own->type,
                          model->variable, position, (int)model->offset);
}

static inline void replay_statement(const replay *p, const tw_node *node) {
    const tw_nest *nest = &p->script->nest;
    int number = 0;
    while (nest->statements[number] != node)
        number++;
    const tw_script_statement *own = &p->script->statements[number];
    const char **places = TW_NEW(p->arena, const char *, nest->reference_count);
    const char **integers = TW_NEW(p->arena, const char *, own->integer_count);
    for (int k = 0; k < node->statement.reference_count; k++)
        places[node->statement.references[k].number] =
            replay_place(p, &node->statement.references[k]);
    for (int k = 0; k < own->integer_count; k++)
        integers[k] = replay_term(p, own->integers[k]);
    fprintf(p->out, "%s\n", tw_code_fill(p->arena, own->code, places, integers));
}

static inline void replay_node(const replay *p, const tw_node *node) {
    if (node->guard)
        fprintf(p->out, "if (%s) ", replay_term(p, node->guard));
    const tw_loop *loop = &node->loop;
    const char *counter = p->counters[node->is_loop ? node->depth : 0];
    if (node->is_loop)
        fprintf(p->out, "for (long long %s = %s; %s %s %s; %s %s %s) ", counter,
                replay_term(p, loop->first), counter,
                loop->descends ? ">=" : "<=", replay_term(p, loop->last), counter,
                loop->descends ? "-=" : "+=", replay_term(p, loop->step));
    fprintf(p->out, "{\n");
    for (int k = 0; k < loop->child_count; k++)
        replay_node(p, loop->children[k]);
    if (!node->is_loop)
        replay_statement(p, node);
    fprintf(p->out, "}\n");
}

static inline void replay_script(replay *p, const char *source) {
    const tw_script *script = p->script;
    p->sizes = TW_NEW(p->arena, const char *, script->nest.size_count);
    fprintf(p->out, "{\n");
    for (int k = 0; k < script->nest.size_count; k++)
        fprintf(p->out, "const long long %s = (long long)%s; (void)%s; /* %lld */\n",
                p->sizes[k] = script->sizes[k].copy, script->sizes[k].source, script->sizes[k].copy,
                (long long)script->nest.sizes[k].value);
    fprintf(p->out, "if (1");
    for (int k = 0; k < script->condition_count; k++)
        fprintf(p->out, " && %s", script->conditions[k]);
    for (int k = 0; k < script->assumption_count; k++)
        fprintf(p->out, " && %s", tw_c_of_expr(p->arena, script->assumptions[k], p->sizes));
    fprintf(p->out, ") {\n%s", script->setup);
    for (int k = 0; k < script->watched_count; k++)
        fprintf(p->out, "(void)&%s;\n", script->watched[k].lvalue);
    for (int v = 0; v < script->nest.variable_count; v++) {
        if (script->variables[v].is_declared_inside)
            fprintf(p->out, "long double inside_%d[256];\n", v);
        for (int k = 0; k < script->variables[v].start_count; k++)
            fprintf(p->out, "(void)(const void *)%s;\n", script->variables[v].starts[k]);
    }
    replay_node(p, script->nest.root);
    fprintf(p->out, "%s} else {\npassed_over++;\n%.*s\n}}", script->epilogue,
            (int)(script->end - script->begin), source + script->begin);
}

static inline void replay_file(tw_arena *arena, const tw_script_file *file, bool takes_runs,
                               FILE *out) {
    replay p = {.arena = arena, .out = out};
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++)
        p.counters[depth] = tw_arena_print(arena, "counter_%d", depth);
    fputs(replay_preamble, out);
    unsigned done = 0;
    for (int k = 0; k < file->count; k++) {
        p.script = &file->scripts[k];
        for (int run = 0; run < file->run_count && takes_runs; run++)
            p.script = file->runs[run].first == k ? &file->runs[run].script : p.script;
        if (p.script->refusal || p.script->begin < done)
            continue;
        fwrite(file->source + done, 1, p.script->begin - done, out);
        replay_script(&p, file->source);
        done = p.script->end;
    }
    fputs(file->source + done, out);
}

#endif
