#include "pool/pinning.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/folders.h"
#include "base/io.h"
#include "pool/resources.h"

static int find_renderer_threads(pid_t threads[MOST_THREADS])
{
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; folder && count < MOST_THREADS && (entry = readdir(folder));) {
        char name[32];
        if (io_read_text(path_printf("/proc/self/task/%s/comm", entry->d_name).text, name, sizeof name) &&
            strncmp(name, "llvmpipe-", strlen("llvmpipe-")) == 0)
            threads[count++] = (pid_t)strtol(entry->d_name, NULL, 10);
    }
    if (folder)
        closedir(folder);
    return count;
}

void pin_renderer_threads(bool pinned)
{
    static bool are_pinned;
    cpu_set_t allowed;
    if (pinned == are_pinned || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    are_pinned = pinned;
    pid_t threads[MOST_THREADS];
    int count = find_renderer_threads(threads);
    for (int thread = 0, core = 0; thread < count; thread++, core++) {
        cpu_set_t own = allowed;
        if (pinned && count == CPU_COUNT(&allowed)) {
            while (!CPU_ISSET(core, &allowed))
                core++;
            CPU_ZERO(&own);
            CPU_SET(core, &own);
        }
        sched_setaffinity(threads[thread], sizeof own, &own);
    }
}
