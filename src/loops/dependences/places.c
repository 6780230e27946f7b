/* The places that accesses touch.
 *
 * A place is a list of subscripts and then an address. Where all accesses to a variable have one
 * shape and stay within its rows, the list has every subscript and the address is that within an
 * element. Otherwise it has only those through pointers, and the address takes in the others: that
 * is always exact, but it is more work for isl. */
#include "loops/dependences/polyhedra.h"

#include <isl/space.h>

int tw_pointer_count(const tw_reference *r) {
    int count = 0;
    while (count < r->rank && r->subscripts[count].spacing != TW_STRIDED)
        count++;
    return count;
}

static bool find_stride(const tw_polyhedra *p, const tw_reference *r, int s, int64_t *stride) {
    return tw_expr_evaluate(r->subscripts[s].stride, p->nest->sizes, NULL, stride);
}

/* Strides must be positive too, and the fields must lie within one element. */
static bool have_one_shape(const tw_polyhedra *p, const tw_access *first) {
    const tw_reference *model = first->reference;
    int64_t low = INT64_MAX, high = INT64_MIN, element = INT64_MAX;
    for (const tw_access *a = first; a; a = a->next) {
        const tw_reference *r = a->reference;
        if (r->rank != model->rank)
            return false;
        for (int s = tw_pointer_count(r); s < r->rank; s++) {
            int64_t stride;
            if (!find_stride(p, r, s, &stride) || !find_stride(p, model, s, &element) ||
                stride != element || stride < 1)
                return false;
        }
        low = r->offset < low ? r->offset : low;
        high = r->offset + r->bytes > high ? r->offset + r->bytes : high;
    }
    return high - low <= element;
}

isl_set *tw_instances_of(tw_polyhedra *p, const tw_access *a) {
    isl_set *set = tw_domain(p, a->statement);
    const tw_expr *guard = a->reference->guard;
    return guard ? isl_set_intersect(set, tw_where(p, a->statement, guard)) : set;
}

static isl_pw_aff *subscript_of(tw_polyhedra *p, const tw_access *a, int s) {
    return tw_function_of(p, a->statement, a->reference->subscripts[s].index);
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

/* The largest number of bytes that divides every address and size, so that an element is mostly a
 * single place. */
static int64_t unit_of(const tw_polyhedra *p, const tw_access *a, int listed) {
    int64_t unit = 0, stride;
    for (; a; a = a->next) {
        const tw_reference *r = a->reference;
        unit = common_divisor(common_divisor(unit, r->bytes), r->offset);
        for (int s = listed; s < r->rank; s++)
            if (find_stride(p, r, s, &stride) && stride != INT64_MIN)
                unit = common_divisor(unit, stride);
    }
    return unit ? (unit < 0 ? -unit : unit) : 1;
}

/* The units from an access's offset, for each of its instances. */
static isl_map *extent_of(tw_polyhedra *p, const tw_access *a, int64_t unit) {
    int64_t first = a->reference->offset / unit, count = a->reference->bytes / unit;
    isl_set *units = isl_set_universe(isl_space_set_alloc(p->isl, 0, 1));
    units = isl_set_lower_bound_val(units, isl_dim_set, 0, isl_val_int_from_si(p->isl, first));
    isl_val *last = isl_val_int_from_si(p->isl, count > 1 ? first + count - 1 : first);
    units = isl_set_upper_bound_val(units, isl_dim_set, 0, last);
    return isl_map_from_domain_and_range(tw_instances_of(p, a), units);
}

static isl_map *places_of(tw_polyhedra *p, const tw_access *a, int listed, int64_t unit) {
    isl_map *places = extent_of(p, a, unit);
    for (int s = listed; s < a->reference->rank; s++) {
        int64_t stride;
        if (!find_stride(p, a->reference, s, &stride))
            return isl_map_free(places);
        isl_pw_aff *term = subscript_of(p, a, s);
        term = isl_pw_aff_scale_val(term, isl_val_int_from_si(p->isl, stride / unit));
        places = isl_map_sum(places, isl_map_from_pw_aff(term));
    }
    for (int s = listed - 1; s >= 0; s--)
        places = isl_map_flat_range_product(isl_map_from_pw_aff(subscript_of(p, a, s)), places);
    return places;
}

static bool stays_within_rows(tw_polyhedra *p, const tw_access *a) {
    const tw_reference *r = a->reference;
    isl_set *places = isl_map_range(isl_map_copy(a->touched));
    bool within = true;
    for (int s = tw_pointer_count(r) + 1; within && s < r->rank; s++) {
        int64_t row, stride;
        within = find_stride(p, r, s - 1, &row) && find_stride(p, r, s, &stride) &&
                 tw_proves_empty(isl_set_upper_bound_si(isl_set_copy(places), isl_dim_set, s, -1));
        if (within) {
            isl_val *length = isl_val_int_from_si(p->isl, row / stride);
            within = tw_proves_empty(
                isl_set_lower_bound_val(isl_set_copy(places), isl_dim_set, s, length));
        }
    }
    isl_set_free(places);
    return within;
}

static void forget_places(tw_access *first) {
    for (tw_access *a = first; a; a = a->next)
        a->touched = isl_map_free(a->touched);
}

int64_t tw_list_places(tw_polyhedra *p, int variable, int listed) {
    tw_access *first = p->first[variable];
    int64_t unit = unit_of(p, first, listed);
    forget_places(first);
    for (tw_access *a = first; a; a = a->next) {
        a->touched = places_of(p, a, listed, unit);
        if (!a->touched) {
            forget_places(first);
            return 0;
        }
    }
    return unit;
}

static bool list_by_subscripts(tw_polyhedra *p, const tw_access *first) {
    const tw_reference *r = first->reference;
    bool fits = have_one_shape(p, first) && tw_list_places(p, r->variable, r->rank);
    for (const tw_access *a = first; a && fits; a = a->next)
        fits = stays_within_rows(p, a);
    return fits;
}

isl_map *tw_touched(tw_polyhedra *p, tw_access *access) {
    const tw_access *first = p->first[access->reference->variable];
    if (!access->touched && !list_by_subscripts(p, first))
        tw_list_places(p, first->reference->variable, tw_pointer_count(first->reference));
    return isl_map_copy(access->touched);
}
