#include "assets/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// File times advance by the kernel's tick, of 10 ms at most, or on old file systems by up to 2 s.
static const double FINE_TIME_STEP = 0.05, COARSE_TIME_STEP = 2.05;

const char *folder_plain_name(const char *name, Arena *arena)
{
    if (name[0] == '/')
        return NULL;
    char *plain = arena_alloc(arena, strlen(name) + 1, 1), *end = plain;
    while (*name) {
        size_t length = strcspn(name, "/");
        if (length == 2 && name[0] == '.' && name[1] == '.') {
            if (end == plain)
                return NULL;
            while (end > plain && *--end != '/')
                continue;
        } else if (length > 1 || (length == 1 && name[0] != '.')) {
            if (end > plain)
                *end++ = '/';
            end = mempcpy(end, name, length);
        }
        name += length + (name[length] == '/');
    }
    *end = 0;
    return plain;
}

static int fail_with(int error)
{
    errno = error;
    return -1;
}

// Opens each step from the one before and follows no link, so none can be put in the way meanwhile.
static int open_without_links(const char *root, char *steps)
{
    int descriptor = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    while (descriptor >= 0 && steps) {
        const char *step = strsep(&steps, "/");
        int flags = steps ? O_PATH | O_DIRECTORY : O_RDONLY | O_NONBLOCK | O_NOCTTY;
        int next = openat(descriptor, step, flags | O_NOFOLLOW | O_CLOEXEC), error = errno;
        close(descriptor);
        descriptor = next < 0 ? fail_with(error) : next;
    }
    return descriptor;
}

// What is left of a path below a folder: "" for the folder itself, NULL if it is outside. Both are real
// paths.
static char *steps_below(const char *root, char *path)
{
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(path, root, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

bool folder_reference(const char *folder, Path real_path, Path *reference)
{
    Path root;
    const char *name = realpath(folder, root.text) ? steps_below(root.text, real_path.text) : NULL;
    if (name) // the dot keeps a name with a colon from being a URI
        *reference = path_printf("%s%s", strchr(name, ':') ? "./" : "", name);
    return name;
}

int folder_open(const char *folder, const char *plain_name)
{
    char root[PATH_MAX], path[PATH_MAX], resolved[PATH_MAX];
    if (!realpath(folder, root))
        return -1;
    if ((size_t)snprintf(path, sizeof path, "%s/%s", root, plain_name) >= sizeof path)
        return fail_with(ENAMETOOLONG);
    struct stat status;
    if (!realpath(path, resolved) || stat(resolved, &status) != 0)
        return -1;
    char *steps = steps_below(root, resolved);
    if (!steps)
        return fail_with(EXDEV);
    return S_ISREG(status.st_mode) ? open_without_links(root, steps) : fail_with(EISDIR);
}

bool file_identify(int descriptor, FileIdentity *identity)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    // The change time catches an editor that puts the modification time back.
    struct timespec modified = status.st_mtim, changed = status.st_ctim;
    int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size, modified.tv_sec,
                       modified.tv_nsec,       changed.tv_sec,         changed.tv_nsec};
    double age = (double)(now.tv_sec - changed.tv_sec) + (double)(now.tv_nsec - changed.tv_nsec) * 1e-9;
    *identity = (FileIdentity){.key = digest_of(facts, sizeof facts),
                               .size = (size_t)status.st_size,
                               .is_fresh = age < (changed.tv_nsec ? FINE_TIME_STEP : COARSE_TIME_STEP)};
    return true;
}

bool file_read(int descriptor, size_t size, Arena *arena, Bytes *bytes)
{
    uint8_t *data = arena_alloc(arena, size + 1, 1);
    *bytes = (Bytes){data, 0};
    while (bytes->size < size) {
        ssize_t count = read(descriptor, data + bytes->size, size - bytes->size);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        bytes->size += (size_t)MAX(count, 0);
    }
    return true;
}
