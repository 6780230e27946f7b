/* A temporary folder in which kernels are compiled with the driver, and run. */
#ifndef TW_BENCH_LOOPS_WORKSHOP_H
#define TW_BENCH_LOOPS_WORKSHOP_H

#include "loops/kernel.h"

typedef struct tw_path {
    char text[PATH_MAX + sizeof(tw_text) + 1];
} tw_path;

typedef struct tw_tool {
    bool found;
    tw_text version; /* or else why it cannot be used */
} tw_tool;

typedef struct tw_workshop {
    char folder[PATH_MAX];
    const char *results_folder; /* the same, unless they are to be kept */
    double patience;
    uint64_t seed;
    const char *flags; /* more for the compiler, with spaces between them; the caller may set it */
    tw_tool compiler, valgrind; /* the caller finds those that it wants */
    bool has_driver;
} tw_workshop;

/* `kept_folder` is for counts and programs; it is made if need be, and may be null. Close the
 * workshop even if this fails. */
tw_status tw_workshop_open(const char *kept_folder, uint64_t seed, double patience,
                           tw_workshop *workshop);
void tw_workshop_close(const tw_workshop *workshop);

tw_tool tw_find_tool(const char *program, const char *package, double patience);

tw_path tw_path_in(const char *folder, const char *name);

static inline tw_path tw_workshop_path(const tw_workshop *workshop, const char *name) {
    return tw_path_in(workshop->folder, name);
}

/* The file that holds the kernel; one of the corpus is written out first. */
tw_status tw_workshop_source(const tw_workshop *workshop, const tw_kernel *kernel, tw_path *path);

/* Writes out the kernel and its call, which serve until the next kernel is prepared. */
tw_status tw_workshop_prepare(tw_workshop *workshop, const tw_kernel *kernel, tw_path *source);

/* Compiles the program that driver/driver.c describes, from any version of the prepared kernel.
 * `command` is the compiler and its flags. Several threads may do this at once. */
tw_status tw_workshop_compile(const tw_workshop *workshop, const tw_kernel *kernel,
                              const tw_path *source, tw_text command, const tw_path *program);

/* Of what a program is made from, but for the command and the files that the kernel includes. */
uint64_t tw_workshop_fingerprint(const tw_workshop *workshop, const tw_kernel *kernel,
                                 const tw_tool *compiler);

/* Prepares and compiles, at -O2 and without OpenMP. */
tw_status tw_workshop_build(tw_workshop *workshop, const tw_kernel *kernel, const tw_path *program);

typedef struct tw_kernel_run {
    double seconds;
    uint64_t hash; /* of all results */
} tw_kernel_run;

/* `openmp` is null, or the settings of tw_run_with_openmp. */
tw_status tw_workshop_run(const tw_workshop *workshop, const tw_path *program,
                          const char *const *openmp, tw_kernel_run *run);

#endif
