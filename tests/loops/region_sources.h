/* Random nests as C, with a statement on each line.
 *
 * Every element has 8 bytes. `a` is flat, `b` has two buffers, `w` may serve as work space, and `p`
 * has fields. Of the scalars, `g` is seen after the nest and `u` is not. */
#ifndef TW_TESTS_LOOPS_REGION_SOURCES_H
#define TW_TESTS_LOOPS_REGION_SOURCES_H

#include "base/random.h"
#include "loops/rewrite/text/text.h"

typedef struct author {
    tw_writer out;
    uint64_t state;
    int depth, locals;
} author;

static const char counters[] = "ijk";

static int pick(author *a, int count) { return (int)tw_random_below(&a->state, count); }

#define PRINT(a, ...) tw_arena_print((a)->out.arena, __VA_ARGS__)

/* Within n + 2 of 0. It mostly follows the innermost loops, as those of real code do. */
static const char *subscript(author *a, int from_inside) {
    int depth =
        pick(a, 5) && from_inside < a->depth ? a->depth - 1 - from_inside : pick(a, a->depth);
    char c = counters[depth];
    switch (pick(a, 24)) {
    case 0:
        return PRINT(a, "(%c + 1) %% n", c);
    case 1:
        return PRINT(a, "(%c > 0 ? %c - 1 : 0)", c, c);
    case 2:
        return PRINT(a, "%c / 2", c);
    case 3:
        return PRINT(a, "(n - %c)", c);
    case 4:
        return "0";
    default:
        return PRINT(a, "%c + %d", c, pick(a, 3) ? 0 : 1 + pick(a, 2));
    }
}

static const char *element(author *a) {
    const char *column = subscript(a, 0), *row = subscript(a, 1);
    switch (pick(a, 9)) {
    case 0:
    case 1:
        return PRINT(a, "a[(%s) * ld + %s]", row, column);
    case 2:
    case 3:
        return PRINT(a, "b[(i + %d) %% 2][%s][%s]", pick(a, 2), row, column);
    case 4:
        return PRINT(a, "w[%s]", column);
    case 5:
        return PRINT(a, "p[%s].%s", row,
                     pick(a, 2) ? "x" : PRINT(a, "v[%c %% 2]", counters[a->depth - 1]));
    case 6:
        return pick(a, 2) ? "u" : "g";
    default:
        return a->locals ? PRINT(a, "v%d", pick(a, a->locals)) : "u";
    }
}

static const char *condition(author *a) {
    char c = counters[a->depth - 1], other = counters[pick(a, a->depth)];
    switch (pick(a, 6)) {
    case 0:
        return PRINT(a, "%c != %c + 1", c, other);
    case 1:
        return PRINT(a, "(%c + i) %% 2", c);
    case 2:
        return PRINT(a, "%c > 0 && %c < n - 1", c, other);
    case 3:
        return "m > 3";
    default:
        return PRINT(a, "%s > 0", element(a));
    }
}

static void write_statement(author *a) {
    const char *target = element(a), *first = element(a), *second = element(a);
    switch (pick(a, 12)) {
    case 0:
    case 1:
        tw_write(&a->out, "if (%s) %s = %s;", condition(a), target, first);
        return;
    case 2:
        tw_write(&a->out, "%s = %s ? %s : %s;", target, condition(a), first, second);
        return;
    case 3:
    case 4:
        tw_write(&a->out, "%s += %s;", target, first);
        return;
    case 5:
        tw_write(&a->out, "double v%d = %s;", a->locals++, first);
        return;
    case 6:
        tw_write(&a->out, "for (int d = 0; d < 2; d++) %s += w[%s + d];", target, subscript(a, 0));
        return;
    default:
        tw_write(&a->out, "%s = %s + %s;", target, first, second);
    }
}

static void open_loop(author *a) {
    char c = counters[a->depth], outer = a->depth ? counters[a->depth - 1] : '0';
    int form = pick(a, 10);
    if (form == 0)
        tw_write_open(&a->out, "for (int %c = n - 1; %c >= 0; %c -= %d)", c, c, c, 1 + pick(a, 2));
    else if (form == 1)
        tw_write_open(&a->out, "for (int %c = %c; %c < n; %c += %d)", c, outer, c, c,
                      1 + pick(a, 2));
    else if (form == 2)
        tw_write_open(&a->out, "for (int %c = %c %% 2; %c < n; %c += 2)", c, outer, c, c);
    else
        tw_write_open(&a->out, "for (int %c = 0; %c < %c; %c++)", c, c, form == 3 ? 'm' : 'n', c);
    a->depth++;
}

static void write_loop(author *a) {
    int locals = a->locals;
    open_loop(a);
    if (!pick(a, 3))
        tw_write(&a->out, "%s = w[%s];", pick(a, 2) ? "u" : "g", subscript(a, 0));
    if (a->depth < 3 && !pick(a, 3))
        tw_write(&a->out, "for (int d = 0; d < n + 3; d++) w[d] = a[%c * ld + d];",
                 counters[a->depth - 1]);
    bool needs_loop = a->depth == 1;
    for (int count = 1 + pick(a, 2); count > 0; count--) {
        if (a->depth < 3 && (!pick(a, 4) || (needs_loop && count == 1))) {
            write_loop(a);
            needs_loop = false;
        } else {
            write_statement(a);
        }
    }
    tw_write_close(&a->out);
    a->depth--;
    a->locals = locals;
}

/* A function for each seed. */
static const char *random_source(tw_arena *arena, int first_seed, int count) {
    author a = {.out.arena = arena};
    tw_write(&a.out, "double g;\nstruct pair { double x, v[2]; };");
    for (int seed = first_seed; seed < first_seed + count; seed++) {
        a.state = seed;
        tw_write_open(&a.out,
                      "void f%d(int n, int m, int ld, double *a, double b[2][ld][ld], double *w, "
                      "struct pair *p)",
                      seed);
        tw_write(&a.out, "double u = 0;");
        write_loop(&a);
        tw_write_close(&a.out);
    }
    return a.out.text;
}

#endif
