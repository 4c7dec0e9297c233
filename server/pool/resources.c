#include "pool/resources.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folders.h"
#include "base/io.h"

enum { MOST_DEFAULT_WORKERS = 8 };

// The first or second number in a file; 0 if there is none, as when it says "max".
static double read_number(const Path *folder, const char *name, bool second)
{
    char text[64], *rest;
    if (!io_read_text(path_printf("%s/%s", folder->text, name).text, text, sizeof text))
        return 0;
    double first = strtod(text, &rest);
    return second ? strtod(rest, NULL) : first;
}

static void narrow_cores(Resources *resources, double quota, double period)
{
    if (quota > 0 && period > 0)
        resources->cores = (int)fmin(resources->cores, ceil(quota / period));
}

static void narrow_memory(Resources *resources, double limit)
{
    if (limit > 0 && limit < (double)resources->memory)
        resources->memory = (uint64_t)limit;
}

// In a container the hierarchy's root is often the group itself, and the folders below it are missing.
static void narrow_to_group(Resources *resources, Path folder, size_t root_length)
{
    for (char *end = strchr(folder.text, 0); end && end >= folder.text + root_length;
         end = strrchr(folder.text, '/')) {
        *end = 0;
        narrow_cores(resources, read_number(&folder, "cpu.max", false),
                     read_number(&folder, "cpu.max", true));
        narrow_cores(resources, read_number(&folder, "cpu.cfs_quota_us", false),
                     read_number(&folder, "cpu.cfs_period_us", false));
        narrow_memory(resources, read_number(&folder, "memory.max", false));
        narrow_memory(resources, read_number(&folder, "memory.limit_in_bytes", false));
    }
}

Resources resources_within_cgroups(Resources resources, const char *membership, const char *root)
{
    char *lines = allocated(strdup(membership));
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":"); // each is "number:controllers:/path"
        const char *controllers = strsep(&line, ":");
        if (line)
            narrow_to_group(&resources, path_printf("%s/%s%s", root, controllers, line),
                            strlen(root) + 1 + strlen(controllers));
    }
    free(lines);
    return resources;
}

Resources resources_available(void)
{
    cpu_set_t allowed;
    Resources machine = {
        .cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : (int)sysconf(_SC_NPROCESSORS_ONLN),
        .memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
    };
    char membership[8192];
    if (!io_read_text("/proc/self/cgroup", membership, sizeof membership))
        return machine;
    return resources_within_cgroups(machine, membership, "/sys/fs/cgroup");
}

int resources_threads(void)
{
    const char *given = getenv("LP_NUM_THREADS");
    long threads = given && given[0] ? strtol(given, NULL, 10) : resources_available().cores;
    return (int)CLAMP(threads, 0, MOST_THREADS);
}

void pool_fit_to_machine(PoolOptions *options)
{
    Resources machine = resources_available();
    WorkerSetup *setup = &options->setup;
    if (!options->workers)
        options->workers =
            (int)CLAMP(MIN((uint64_t)machine.cores, machine.memory / GIB), 1, MOST_DEFAULT_WORKERS);
    // Each may use every core, so that a lone request is as fast as it can be. Under load the kernel shares
    // them.
    if (!setup->threads)
        setup->threads = resources_threads();
    // The cap counts mapped memory, which is more than is ever touched; a small container has its own cap.
    if (!setup->memory)
        setup->memory = CLAMP(machine.memory / (uint64_t)options->workers, 2 * GIB, 8 * GIB) / MIB * MIB;
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        setup->limits[i] = limits[i].value;
}
