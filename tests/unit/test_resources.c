#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/folders.h"
#include "base/limit.h"
#include "pool/resources.h"
#include "unit.h"

static const Resources machine = {.cores = 64, .memory = 256 * GIB};
static Path root;

static int make_root(void **state __attribute__((unused)))
{
    root = path_printf("%s/blitd-cgroup-XXXXXX", folder_temporary());
    return mkdtemp(root.text) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state __attribute__((unused)))
{
    return nftw(root.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *folder, const char *name, const char *text)
{
    assert_true(folder_make(path_printf("%s/%s", root.text, folder).text));
    FILE *file = allocated(fopen(path_printf("%s/%s/%s", root.text, folder, name).text, "w"));
    fprintf(file, "%s\n", text);
    fclose(file);
}

static void expect(const char *membership, int cores, uint64_t memory)
{
    Resources found = resources_within_cgroups(machine, membership, root.text);
    assert_int_equal(found.cores, cores);
    assert_int_equal(found.memory, memory);
}

UNIT_TEST(version_2_takes_the_tightest_ancestor)
{
    put("pod", "cpu.max", "250000 100000");
    put("pod", "memory.max", "max");
    put("pod/container", "cpu.max", "max 100000");
    put("pod/container", "memory.max", "1073741824");
    expect("0::/pod/container\n", 3, GIB);
    expect("0::/\n", machine.cores, machine.memory);
    put(".", "cpu.max", "50000 100000");
    expect("0::/\n", 1, machine.memory);
}

UNIT_TEST(version_1_in_a_container_has_its_group_at_the_root)
{
    put("cpu,cpuacct", "cpu.cfs_quota_us", "400000");
    put("cpu,cpuacct", "cpu.cfs_period_us", "100000");
    put("memory", "memory.limit_in_bytes", "2147483648");
    expect("4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n1:name=systemd:/docker/abc\n", 4, 2 * GIB);
    put("cpu,cpuacct", "cpu.cfs_quota_us", "-1");
    put("memory", "memory.limit_in_bytes", "9223372036854771712");
    expect("4:memory:/\n2:cpu,cpuacct:/\n", machine.cores, machine.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(version_2_takes_the_tightest_ancestor, make_root, remove_root),
        cmocka_unit_test_setup_teardown(version_1_in_a_container_has_its_group_at_the_root, make_root,
                                        remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
