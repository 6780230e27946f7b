#include "cli/transport/ranks.h"

#include "base/module.h"
#include "cli/launcher.h"
#include "cli/transport/ranks_module.h"

#include <dlfcn.h>
#include <stdio.h>

static const cli_mpi *mpi;
static int rank, ranks = 1;

static struct {
    tw_status status;
    char message[1024];
} agreed;

tw_status cli_ranks_join(void) {
    cli_launch launch = cli_launcher();
    if (launch.ranks == 1)
        return TW_OK;
    void *module = tw_load_module("libtilewright_ranks.so");
    mpi = module ? dlsym(module, "cli_mpi_module") : NULL;
    if (!mpi)
        return tw_fail(TW_UNAVAILABLE,
                       "this build cannot run under mpirun: install the package libopenmpi-dev "
                       "and build Tilewright again (%s)",
                       module ? dlerror() : tw_last_error());
    mpi->start(&rank, &ranks);
    if (rank != launch.rank || (launch.ranks && ranks != launch.ranks))
        return tw_fail(TW_UNAVAILABLE, "the processes did not find each other; use the mpirun of "
                                       "the MPI that Tilewright was built with");
    return TW_OK;
}

void cli_ranks_leave(void) {
    if (mpi)
        mpi->stop();
}

int cli_ranks_count(void) { return ranks; }

static void share_first_failure(tw_status status) {
    int first = (int)mpi->least(status == TW_OK ? ranks : rank);
    if (first == ranks)
        return;
    agreed.status = status;
    snprintf(agreed.message, sizeof agreed.message, "%s", tw_last_error());
    mpi->broadcast(&agreed, sizeof agreed, first);
}

tw_status cli_agree(tw_status status) {
    if (!mpi || (agreed.status != TW_OK && status != TW_OK))
        return status;
    if (agreed.status == TW_OK)
        share_first_failure(status);
    return agreed.status == TW_OK ? TW_OK : tw_fail(agreed.status, "%s", agreed.message);
}

bool cli_ranks_have_same(int64_t value) {
    if (!mpi)
        return true;
    int64_t least = mpi->least(value), most = -mpi->least(-value);
    return least == most;
}

tw_status cli_ranks_create_run(const tw_transport_setup *setup, tw_transport **run) {
    return mpi ? mpi->create(setup, run) : tw_transport_create(setup, run);
}
