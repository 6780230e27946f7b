/* The checks read sizes and addresses before the nest starts. The nest itself may never do so, and
 * then a pointer on the way to them may be null. */
#include "loops/model/lexemes.h"
#include "loops/rewrite/frame/checks.h"
#include "loops/rewrite/frame/spans.h"

#include <string.h>

bool tw_is_loaded(const tw_script_size *size) {
    return strstr(size->source, "->") || strpbrk(size->source, "*[");
}

/* Whether both are members of what one pointer leads to. */
static bool have_one_pointer(const char *a, const char *b) {
    const char *arrow = strrchr(a, '>');
    size_t length = arrow ? arrow + 1 - a : 0;
    return length && !strncmp(a, b, length) && !strpbrk(a + length, ">[") &&
           !strpbrk(b + length, ">[") && *a != '*';
}

/* A parameter is a size, or C for a product or a quotient of sizes. */
static bool involves(isl_set *set, const char *copy) {
    for (int k = 0; k < isl_set_dim(set, isl_dim_param); k++)
        if (tw_mentions(isl_set_get_dim_name(set, isl_dim_param, k), copy) &&
            isl_set_involves_dims(set, isl_dim_param, k, 1) == isl_bool_true)
            return true;
    return false;
}

static bool is_in_strides(const tw_reference *r, const tw_expr *size) {
    for (int d = 0; r && d < r->rank; d++)
        if (tw_expr_mentions(r->subscripts[d].stride, size))
            return true;
    return false;
}

/* Takes `sizes`, which may be null. */
static isl_set *or_where_any(isl_set *sizes, isl_set *points) {
    isl_set *more = isl_set_params(isl_set_copy(points));
    return sizes ? isl_set_union(sizes, more) : more;
}

/* The sizes at which something runs that needs this one. */
static isl_set *where_needed(const tw_checks *c, const tw_shape *shapes, int size) {
    const tw_region *region = c->region;
    const tw_expr *leaf = tw_expr_leaf(c->arena, TW_SIZE, size);
    isl_set *needed = NULL;
    for (int b = 0; b < region->block_count; b++)
        if (involves(region->blocks[b].domain, c->copies[size]))
            needed = or_where_any(needed, region->blocks[b].domain);
    for (int v = 0; v < region->script->nest.variable_count; v++) {
        isl_set *cells = region->touched[v];
        if (cells && (involves(cells, c->copies[size]) || is_in_strides(shapes[v].model, leaf)))
            needed = or_where_any(needed, cells);
    }
    isl_set *known = isl_set_copy(c->known);
    return needed ? isl_set_coalesce(isl_set_intersect(needed, known)) : known;
}

/* Takes the set. What it says of the sizes that are copied before this one. */
static isl_set *told_by_earlier(const tw_checks *c, isl_set *sizes, int size) {
    const tw_script *script = c->region->script;
    for (int k = 0; k < isl_set_dim(sizes, isl_dim_param); k++) {
        const char *name = isl_set_get_dim_name(sizes, isl_dim_param, k);
        bool is_earlier = false;
        for (int s = 0; s < script->nest.size_count; s++)
            is_earlier |=
                !strcmp(name, c->copies[s]) && (s < size || !tw_is_loaded(&script->sizes[s]));
        if (!is_earlier)
            sizes = isl_set_eliminate(sizes, isl_dim_param, k, 1);
    }
    return isl_set_coalesce(sizes);
}

void tw_guard_loads(tw_checks *c, isl_set **guards) {
    const tw_script *script = c->region->script;
    const tw_shape *shapes = tw_find_shapes(c->arena, script);
    for (int s = 0; s < script->nest.size_count; s++) {
        const tw_script_size *size = &script->sizes[s];
        const tw_expr *leaf = tw_expr_leaf(c->arena, TW_SIZE, s);
        const tw_node *root = script->nest.root;
        if (!tw_is_loaded(size) || (!root->guard && (tw_expr_mentions(root->loop.first, leaf) ||
                                                     tw_expr_mentions(root->loop.last, leaf))))
            continue;
        int sibling = 0;
        while (sibling < s && !have_one_pointer(script->sizes[sibling].source, size->source))
            sibling++;
        guards[s] = sibling < s ? isl_set_copy(guards[sibling])
                                : told_by_earlier(c, where_needed(c, shapes, s), s);
        if (guards[s])
            c->known = isl_set_intersect(c->known, isl_set_copy(guards[s]));
    }
}

const char *tw_unless_null(const tw_checks *c, const char *path, const char *span) {
    const tw_script *script = c->region->script;
    for (int s = 0; s < script->nest.size_count; s++)
        if (have_one_pointer(script->sizes[s].source, path))
            return span;
    const char *name = path + strspn(path, "&*");
    int length = (int)strcspn(name, " ");
    if (*path == '*' && !name[length])
        span = tw_arena_print(c->arena, "TILED_IF(%s, %s)", name, span);
    for (int at = length - 1, depth = 0; at > 0; at--) {
        depth += (name[at] == ']' || name[at] == ')') - (name[at] == '[' || name[at] == '(');
        if (!depth && (name[at] == '[' || !strncmp(name + at, "->", 2)))
            span = tw_arena_print(c->arena, "TILED_IF(%.*s, %s)", at, name, span);
    }
    return span;
}
