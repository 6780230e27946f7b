#include "solve/preconditioner.h"

#include "base/memory.h"

#include <math.h>

/* Packing takes as long as so many packed applications save. */
enum { PACKING_APPLICATIONS = 12 };

tw_status tw_inverse_from_diagonal(tw_system *system, bool definite, tw_inverse *inverse) {
    const tw_space *space = &system->space;
    *inverse = (tw_inverse){.space = space, .is_diagonal = true};
    tw_survey survey;
    tw_status status = tw_system_survey_diagonal(system, &survey);
    if (status != TW_OK)
        return status;
    /* A multiple of I changes no iterate, so it is needed only to keep squares in range. */
    double size = fabs(tw_load_real(system->diagonal, space->a->precision, 0));
    if (survey.is_constant && size > 1e-4 && size < 1e8)
        return TW_OK;
    inverse->weights = system->diagonal;
    system->diagonal = NULL;
    space->passes->invert(inverse->weights, space->a->rows, definite);
    return TW_OK;
}

tw_status tw_inverse_from_factors(tw_system *system, bool cholesky, tw_inverse *inverse) {
    const tw_space *space = &system->space;
    *inverse = (tw_inverse){.space = space};
    tw_status status = tw_operator_need_csr(space->a);
    return status == TW_OK
               ? tw_factors_create(&space->a->csr, space->isa, cholesky, &inverse->factors)
               : status;
}

void tw_inverse_expect(tw_inverse *inverse, double applications) {
    if (!inverse->factors.values || applications < PACKING_APPLICATIONS)
        return;
    inverse->sweeps = tw_sweeps_create(inverse->space, &inverse->factors);
    if (inverse->sweeps)
        tw_factors_free(&inverse->factors);
}

void tw_inverse_free(tw_inverse *inverse) {
    tw_free(inverse->weights);
    tw_factors_free(&inverse->factors);
    tw_sweeps_free(inverse->sweeps);
    *inverse = (tw_inverse){0};
}

bool tw_inverse_apply(const tw_inverse *inverse, const void *r, void *z, double *product) {
    const tw_space *space = inverse->space;
    if (inverse->sweeps)
        tw_sweeps_apply(inverse->sweeps, r, z);
    else if (inverse->is_diagonal)
        tw_space_run(space, space->passes->weigh,
                     &(tw_operands){.z = z, .a = r, .w = inverse->weights});
    else if (!inverse->user)
        space->row_kernels->substitute(&inverse->factors, r, z);
    else if (!inverse->user->precondition(inverse->user->context, r, z))
        return false;
    if (product)
        *product = tw_space_run(space, space->passes->dots, &(tw_operands){.a = r, .b = z})[1];
    return true;
}
