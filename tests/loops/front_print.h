/* A model as one line of text, for tests to compare:
 *     for i=0..n-1 {r b[i:8] w a[i:8] 1d} n=1000?
 * After a subscript comes its stride, or "row" or "buffer". After a size, ? means assumed and
 * ! given. Before a reference, ~ means uncertain and + a reduction; @ gives a scope_depth. A
 * statement ends with its flops, in d(ouble) or s(ingle) precision. */
#ifndef TW_TESTS_LOOPS_FRONT_PRINT_H
#define TW_TESTS_LOOPS_FRONT_PRINT_H

#include "loops/model/model.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct printer {
    FILE *out;
    const tw_nest *nest;
    const char *counters[TW_MAX_LOOP_DEPTH];
} printer;

static inline void print_expr(const printer *p, const tw_expr *e, bool is_operand) {
    static const char *const signs[] = {
        [TW_ADD] = "+",       [TW_SUBTRACT] = "-",      [TW_MULTIPLY] = "*",   [TW_DIVIDE] = "/",
        [TW_REMAINDER] = "%", [TW_FLOOR_DIVIDE] = "//", [TW_MODULO] = " mod ", [TW_MIN] = " min ",
        [TW_MAX] = " max ",   [TW_LESS] = "<",          [TW_EQUAL] = "==",     [TW_NOT] = "!",
        [TW_AND] = "&&",      [TW_OR] = "||",           [TW_SELECT] = "?"};
    if (e->op == TW_NUMBER) {
        fprintf(p->out, "%" PRId64, e->value);
    } else if (!e->a) {
        fputs(e->op == TW_SIZE      ? p->nest->sizes[e->value].name
              : e->op == TW_COUNTER ? p->counters[e->value]
                                    : "thread",
              p->out);
    } else if (!e->b) {
        fputs("!", p->out);
        print_expr(p, e->a, true);
    } else {
        bool sums = e->op <= TW_SUBTRACT;
        fputs(is_operand ? "(" : "", p->out);
        print_expr(p, e->a,
                   !(e->op <= TW_MULTIPLY && e->a->op <= TW_MULTIPLY &&
                     (sums || e->a->op == TW_MULTIPLY)));
        fputs(signs[e->op], p->out);
        print_expr(p, e->b, !(sums && e->b->op == TW_MULTIPLY));
        if (e->c) {
            fputs(":", p->out);
            print_expr(p, e->c, true);
        }
        fputs(is_operand ? ")" : "", p->out);
    }
}

static inline void print_between(const printer *p, const char *before, const tw_expr *e,
                                 const char *after) {
    if (e) {
        fputs(before, p->out);
        print_expr(p, e, false);
        fputs(after, p->out);
    }
}

static inline void print_reference(const printer *p, const tw_reference *r) {
    const tw_variable *variable = &p->nest->variables[r->variable];
    print_between(p, "if(", r->guard, ")");
    fprintf(p->out, "%s%s%s%s %s", r->uncertain ? "~" : "", r->reduces ? "+" : "",
            r->reads ? "r" : "", r->writes ? "w" : "", variable->name);
    if (variable->scope_depth)
        fprintf(p->out, "@%d", variable->scope_depth);
    for (const tw_subscript *s = r->subscripts; s < r->subscripts + r->rank; s++) {
        print_between(p, "[", s->index,
                      s->stride               ? ""
                      : s->spacing == TW_ROWS ? ":row]"
                                              : ":buffer]");
        print_between(p, ":", s->stride, "]");
    }
    if (r->offset)
        fprintf(p->out, ".%" PRId64, r->offset);
}

static inline void print_node(printer *p, const tw_node *node) {
    const tw_loop *loop = &node->loop;
    print_between(p, "if ", node->guard, ": ");
    if (!node->is_loop) {
        for (int k = 0; k < node->statement.reference_count; k++) {
            fputs(k ? " " : "", p->out);
            print_reference(p, &node->statement.references[k]);
        }
        if (node->statement.flops > 0)
            fprintf(p->out, " %g%s", node->statement.flops,
                    node->statement.precision == TW_SINGLE ? "s" : "d");
        return;
    }
    if (loop->parallel_loops)
        fprintf(p->out, "parallel(%d) ", loop->parallel_loops);
    print_between(p, "chunk(", loop->chunk, ") ");
    fprintf(p->out, "for %s", p->counters[node->depth] = loop->iterator);
    print_between(p, "=", loop->first, "");
    print_between(p, loop->descends ? " down to " : "..", loop->last, "");
    if (loop->step->op != TW_NUMBER || loop->step->value != 1)
        print_between(p, " by ", loop->step, "");
    for (int k = 0; k < loop->child_count; k++) {
        fputs(k ? "; " : " {", p->out);
        print_node(p, loop->children[k]);
    }
    fputs(loop->child_count ? "}" : " {}", p->out);
}

/* The skipped loops and then the nests, with " | " between. The caller frees it. */
static inline char *print_program(const tw_program *program) {
    static const char *const origins[] = {
        [TW_SIZE_GIVEN] = "!", [TW_SIZE_FROM_SOURCE] = "", [TW_SIZE_ASSUMED] = "?"};
    char *text;
    size_t length;
    printer p = {.out = open_memstream(&text, &length)};
    for (int k = 0; k < program->skipped_count; k++)
        fprintf(p.out, "%sskipped: %s", k ? " | " : "", program->skipped[k].reason);
    for (int k = 0; k < program->nest_count; k++) {
        fputs(k || program->skipped_count ? " | " : "", p.out);
        p.nest = &program->nests[k];
        print_node(&p, p.nest->root);
        for (const tw_size *s = p.nest->sizes; s < p.nest->sizes + p.nest->size_count; s++)
            fprintf(p.out, " %s=%" PRId64 "%s", s->name, s->value, origins[s->origin]);
    }
    fclose(p.out);
    return text;
}

#endif
