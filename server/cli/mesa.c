#include "cli/mesa.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/folders.h"
#include "pool/resources.h"

void mesa_configure(void)
{
    Path folder;
    if (!getenv("MESA_SHADER_CACHE_DIR") &&
        (folder_of_user(&folder, "XDG_CACHE_HOME", ".cache") || folder_in_temporary(&folder, "cache")))
        setenv("MESA_SHADER_CACHE_DIR", folder.text, 0);

    char threads[16];
    snprintf(threads, sizeof threads, "%d", resources_threads());
    setenv("LP_NUM_THREADS", threads, 0);
}
