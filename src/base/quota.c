#include "base/quota.h"

#include "base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 1024 };

/* Reads the first two numbers of a file. A missing one, or the word "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char path[2 * PATH_BYTES];
    char line[64] = "";
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        (void)fclose(file);
    }
    char *rest;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static int cpus_in_group(const char *folder, int limit) {
    int64_t quota[2];
    read_numbers(folder, "cpu.max", quota);
    if (quota[0] <= 0) { /* version 1 keeps the two numbers in two files */
        int64_t period[2];
        read_numbers(folder, "cpu.cfs_quota_us", quota);
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    bool limited = quota[0] > 0 && quota[1] > 0;
    return limited ? (int)tw_min(limit, tw_divide_up(quota[0], quota[1])) : limit;
}

/* A quota on any ancestor binds the group too. Shortens `group` as it climbs. */
static int cpus_along_path(const char *mount, const char *controllers, char *group, int limit) {
    for (;;) {
        char folder[PATH_BYTES];
        if (snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group) < PATH_BYTES)
            limit = cpus_in_group(folder, limit);
        char *slash = strrchr(group, '/');
        if (!slash)
            return limit;
        *slash = '\0';
    }
}

int tw_quota_cpus(const char *membership, const char *mount, int limit) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return limit;
    char line[PATH_BYTES]; /* "ID:CONTROLLERS:GROUP", with no controllers in version 2 */
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, "cpu")))
            limit = cpus_along_path(mount, controllers, group, limit);
    }
    (void)fclose(file);
    return limit;
}
