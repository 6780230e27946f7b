/* One cycle of restarted GMRES, preconditioned on the right:
 *
 *     A M^-1 V_j = V_(j+1) H;  y minimises ||(||r||, 0, ...) - H y||;  x = M^-1 V_j y
 *
 * Classical Gram-Schmidt takes all its projections inside the product, and subtracts them in one
 * pass. It runs twice where the first time cancelled too much. Basis vectors keep the lengths that
 * they come out with, which saves a pass; the small matrices allow for them. */
#include "solve/krylov.h"

#include <math.h>
#include <string.h>

typedef struct gmres {
    int size;                /* of the basis, less the vector that is being added */
    double *lengths;         /* of the basis vectors */
    double *cosines, *sines; /* the rotations that make H triangular */
    double *rotated;         /* the right-hand side under them */
    double *factors;
    double *triangle; /* column j starts at j (restart + 1) */
    void *z;
} gmres;

static double *column_of(const tw_krylov *k, const gmres *s, int j) {
    return s->triangle + j * (k->restart + 1L);
}

static tw_operands basis_operands(const tw_krylov *k, const gmres *s, void *x) {
    return (tw_operands){
        .x = x, .a = k->work, .count = s->size, .stride = k->space->stride, .factors = s->factors};
}

/* Takes the projections in `sums` off the new vector, and adds them to `column` in units of
 * `unit`. The vector is scaled to the length that it would have if it started at length 1, and
 * `unit` is updated to match. Returns that length. */
static double subtract_projections(const tw_krylov *k, const gmres *s, const double *sums,
                                   double *column, double *unit) {
    tw_operands o = basis_operands(k, s, tw_krylov_vector(k, s->size));
    o.w = k->inverse->weights;
    o.z = s->z;
    o.alpha = sums[0] > 0 ? 1 / sqrt(sums[0]) : 1;
    for (int i = 0; i < s->size; i++) {
        double projection = sums[1 + i] / s->lengths[i];
        column[i] += *unit * projection;
        s->factors[i] = -o.alpha * projection / s->lengths[i];
    }
    *unit /= o.alpha;
    return sqrt(tw_space_run(k->space, k->space->passes->accumulate, &o)[0]);
}

/* Adds a basis vector and fills in its column of H. With weights, z is already M^-1 of the last
 * vector. */
static bool extend_basis(const tw_krylov *k, const gmres *s, double *column) {
    const tw_space *space = k->space;
    const void *from = tw_krylov_vector(k, s->size - 1);
    if (!k->inverse->is_diagonal && !tw_krylov_precondition(k, from, s->z, NULL))
        return false;
    if (!k->inverse->is_diagonal || k->inverse->weights)
        from = s->z;

    tw_operands o = basis_operands(k, s, tw_krylov_vector(k, s->size));
    const double *sums = tw_space_multiply(space, from, o.x, space->passes->project, &o);
    memset(column, 0, s->size * sizeof *column);
    double unit = 1 / s->lengths[s->size - 1];
    double length = subtract_projections(k, s, sums, column, &unit);
    if (length < 0.05) {
        sums = tw_space_run(space, space->passes->project, &o);
        length = subtract_projections(k, s, sums, column, &unit);
    }
    s->lengths[s->size] = length;
    column[s->size] = unit * length;
    return true;
}

static void rotate(double cosine, double sine, double *pair) {
    double first = cosine * pair[0] + sine * pair[1];
    pair[1] = cosine * pair[1] - sine * pair[0];
    pair[0] = first;
}

/* False if column j depends on the earlier ones, as it can when the matrix is singular. */
static bool triangulate(const tw_krylov *k, const gmres *s, int j, double *column) {
    double largest = 0;
    for (int i = 0; i < j; i++) {
        rotate(s->cosines[i], s->sines[i], column + i);
        largest = fmax(largest, fabs(column[i]));
    }
    double pivot = hypot(column[j], column[j + 1]);
    if (!isfinite(pivot) || pivot <= tw_space_epsilon(k->space) * largest)
        return tw_monitor_stop(k->monitor, TW_OUTCOME_BROKE_DOWN);
    s->cosines[j] = column[j] / pivot;
    s->sines[j] = column[j + 1] / pivot;
    column[j] = pivot;
    s->rotated[j + 1] = 0;
    rotate(s->cosines[j], s->sines[j], s->rotated + j);
    return true;
}

static void form_solution(const tw_krylov *k, const gmres *s) {
    for (int j = s->size - 1; j >= 0; j--) {
        const double *column = column_of(k, s, j);
        double y = s->rotated[j] / column[j];
        for (int i = 0; i < j; i++)
            s->rotated[i] -= y * column[i];
        s->factors[j] = y / s->lengths[j];
    }
    tw_operands o = basis_operands(k, s, k->r);
    tw_space_run(k->space, k->space->passes->accumulate, &o);
    tw_krylov_precondition(k, k->r, k->x, NULL);
}

void tw_gmres(const tw_krylov *k) {
    int64_t height = k->restart + 1;
    gmres s = {.lengths = k->scalars,
               .cosines = k->scalars + height,
               .sines = k->scalars + 2 * height,
               .rotated = k->scalars + 3 * height,
               .factors = k->scalars + 4 * height,
               .triangle = k->scalars + 5 * height,
               .z = tw_krylov_vector(k, k->restart + 1)};
    tw_operands first = {.x = k->work, .a = k->r, .b = k->r, .alpha = 1};
    s.rotated[0] = s.lengths[0] =
        sqrt(tw_space_run(k->space, k->space->passes->combine, &first)[0]);
    if (k->inverse->weights)
        tw_krylov_precondition(k, k->r, s.z, NULL);

    int columns = 0;
    for (bool goes_on = true; goes_on && columns < k->restart;) {
        double *column = column_of(k, &s, columns);
        s.size = columns + 1;
        if (!extend_basis(k, &s, column))
            return;
        if (!triangulate(k, &s, columns, column))
            break;
        columns++;
        goes_on = tw_monitor_step(k->monitor, s.rotated[columns] * s.rotated[columns]);
    }
    s.size = columns;
    /* A callback that has cancelled is not called again. */
    if (columns > 0 && !(k->monitor->outcome == TW_OUTCOME_CANCELLED && k->inverse->user))
        form_solution(k, &s);
}
