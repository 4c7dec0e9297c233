// Paths, and the places where a process may write.
#pragma once

#include <limits.h>

#include "base/common.h"

typedef struct {
    char text[PATH_MAX];
} Path;

// A path that does not fit comes out empty, so that it names no file rather than a wrong one.
Path path_printf(const char *format, ...) PRINTF_LIKE(1);

// Makes the folder with its parents, unless it is there. Sets errno on failure.
bool folder_make(const char *path);
bool folder_is_writable(const char *path);

// $TMPDIR, /tmp or /dev/shm, whichever is first writable; a read-only container has only the last.
const char *folder_temporary(void); // NULL if none is

// These two make the folder, and return whether it is writable.
// blitd's folder under an XDG base: $<variable>/blitd, or else $HOME/<under_home>/blitd.
bool folder_of_user(Path *path, const char *variable, const char *under_home);
// <temporary>/blitd-<uid>/<name>, provided that no other user has made or can write to it.
bool folder_in_temporary(Path *path, const char *name);
