#include "cli/shader_cache.h"

#include <stdlib.h>

#include "base/folders.h"

void shader_cache_locate(void)
{
    if (getenv("MESA_SHADER_CACHE_DIR"))
        return;
    Path folder;
    if (folder_of_user(&folder, "XDG_CACHE_HOME", ".cache") || folder_in_temporary(&folder, "cache"))
        setenv("MESA_SHADER_CACHE_DIR", folder.text, 0);
}
