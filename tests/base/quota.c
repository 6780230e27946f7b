/* A container's CPU quota, read from mock control groups. */
#include "testing.h"

#include "base/quota.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LIMIT = 64 };

static void put(const char *path, const char *text) {
    char folder[256];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static int cpus(const char *membership, const char *mount) {
    put("membership", membership);
    return tw_quota_cpus("membership", mount, LIMIT);
}

TEST(a_quota_is_rounded_up_and_capped) {
    put("plain/cpu.max", "250000 100000\n");
    assert_int_equal(cpus("0::/\n", "plain"), 3);
    put("plain/cpu.max", "1000 100000\n");
    assert_int_equal(cpus("0::/\n", "plain"), 1);
    put("plain/cpu.max", "99000000 100000\n");
    assert_int_equal(cpus("0::/\n", "plain"), LIMIT);
}

TEST(the_tightest_ancestor_binds) {
    put("nested/cpu.max", "800000 100000\n");
    put("nested/pod/cpu.max", "200000 100000\n");
    put("nested/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(cpus("0::/pod/job\n", "nested"), 2);
    assert_int_equal(cpus("0::/not/mounted\n", "nested"), 8);
}

TEST(version_1_is_read) {
    put("old/cpu,cpuacct/job/cpu.cfs_quota_us", "400000\n");
    put("old/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cpus("7:memory:/job\n3:cpu,cpuacct:/job\n", "old"), 4);
    put("old/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cpus("3:cpu,cpuacct:/job\n", "old"), LIMIT);
}

TEST(what_cannot_be_read_sets_no_quota) {
    assert_int_equal(tw_quota_cpus("absent", ".", LIMIT), LIMIT);
    put("odd/cpu.max", "100000 0\n");
    assert_int_equal(cpus("0::/\n", "odd"), LIMIT);
    assert_int_equal(cpus("\nno colons\n0:\n", "odd"), LIMIT);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_rounded_up_and_capped),
        cmocka_unit_test(the_tightest_ancestor_binds),
        cmocka_unit_test(version_1_is_read),
        cmocka_unit_test(what_cannot_be_read_sets_no_quota),
    };
    char folder[] = "quota-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    int failures = RUN_TESTS(tests);
    return failures || chdir("..") != 0 || nftw(folder, remove_entry, 8, FTW_DEPTH) != 0;
}
