/* The dense cases in whichever BLAS this is linked with. Its launcher sets the thread count. The
 * names are looked up at run time, because not every library has LAPACK's. */
#include "dense/blas.h"
#include "peers/dense.h"

#include <dlfcn.h>
#include <string.h>

static void *routine;

static double time_runs(int64_t runs) {
    double seconds = tw_blas_time(&peer_call, routine, runs);
    if (isnan(seconds))
        peer_fail("%s failed", tw_blas_name(&peer_call.shape));
    return seconds;
}

/* Each library has its own way to say what it is. */
static const char *version(void) {
    static char text[sizeof(tw_text) / 2];
    const char *(*openblas)(void) = dlsym(RTLD_DEFAULT, "openblas_get_config");
    const char *(*blis)(void) = dlsym(RTLD_DEFAULT, "bli_info_get_version_str");
    void (*mkl)(char *, int) = dlsym(RTLD_DEFAULT, "MKL_Get_Version_String");
    if (openblas)
        return openblas();
    if (blis)
        snprintf(text, sizeof text, "BLIS %s", blis());
    else if (mkl)
        mkl(text, sizeof text - 1);
    /* MKL goes on about its build. */
    char *rest = strstr(text, "-Product");
    if (rest)
        *rest = '\0';
    return *text ? text : "unknown version";
}

int main(int count, char **arguments) {
    (void)count;
    peer_start(arguments);
    peer_load_call();
    routine = dlsym(RTLD_DEFAULT, tw_blas_name(&peer_call.shape));
    if (!routine)
        peer_fail("the library has no %s", tw_blas_name(&peer_call.shape));
    peer_serve_call(version(), time_runs);
}
