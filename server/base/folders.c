#include "base/folders.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Path path_printf(const char *format, ...)
{
    Path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = 0;
    va_end(arguments);
    return path;
}

bool folder_make(const char *path)
{
    Path partial = path_printf("%s", path);
    for (char *slash = partial.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(partial.text, 0777); // if this fails, so does the last
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool folder_is_writable(const char *path)
{
    return access(path_printf("%s/.", path).text, W_OK | X_OK) == 0;
}

const char *folder_temporary(void)
{
    const char *candidates[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] && candidates[i][0] && folder_is_writable(candidates[i]))
            return candidates[i];
    return NULL;
}

bool folder_of_user(Path *path, const char *variable, const char *under_home)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && base[0] == '/')
        *path = path_printf("%s/blitd", base);
    else if (home && home[0] == '/' && folder_is_writable(home))
        *path = path_printf("%s/%s/blitd", home, under_home);
    else
        return false;
    return folder_make(path->text) && folder_is_writable(path->text);
}

bool folder_in_temporary(Path *path, const char *name)
{
    const char *temporary = folder_temporary();
    if (!temporary)
        return false;
    Path own = path_printf("%s/blitd-%u", temporary, geteuid());
    mkdir(own.text, 0700);
    struct stat status;
    if (lstat(own.text, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)))
        return false;
    *path = path_printf("%s/%s", own.text, name);
    return folder_make(path->text);
}
