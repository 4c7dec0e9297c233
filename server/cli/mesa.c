#include "cli/mesa.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/folders.h"
#include "base/parallel.h"
#include "pool/resources.h"

static void place_shader_cache(void)
{
    Path folder;
    if (folder_of_user(&folder, "XDG_CACHE_HOME", ".cache")) {
        setenv("MESA_SHADER_CACHE_DIR", folder.text, 0);
    } else if (folder_in_temporary(&folder, "cache")) {
        setenv("MESA_SHADER_CACHE_DIR", folder.text, 0);
        // Mesa's own limit of 1 GB would crowd large bodies out of a container's 64 MB /dev/shm.
        setenv("MESA_SHADER_CACHE_MAX_SIZE", "24M", 0);
    }
}

void mesa_configure(void)
{
    if (!getenv("MESA_SHADER_CACHE_DIR"))
        place_shader_cache();

    // As GPUs do, blend two mipmap levels only around the change from one to the next.
    setenv("GALLIVM_PERF", "brilinear", 0);

    char threads[16];
    snprintf(threads, sizeof threads, "%d", resources_threads());
    setenv("LP_NUM_THREADS", threads, 0);
    parallel_set_threads(resources_threads());
}
