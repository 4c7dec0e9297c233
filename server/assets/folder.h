// Files on disk: opened with no way out of their folder, and read without trusting their size.
#pragma once

#include "base/arena.h"
#include "base/digest.h"
#include "base/folders.h"

// The name without its `.`, `..` and empty steps. NULL if it is absolute or climbs above its start.
const char *folder_plain_name(const char *name, Arena *arena);

// What a scene with this assets folder calls the file at `real_path`. False if that is outside the folder.
bool folder_reference(const char *folder, Path real_path, Path *reference);

// Opens a regular file for reading, following only links that end inside the folder. Otherwise gives -1
// with errno: EXDEV for a link that leads out, EISDIR for anything that is not a regular file.
int folder_open(const char *folder, const char *plain_name);

typedef struct {
    Digest key; // of the file's inode, size and times
    size_t size;
    // It changed so lately that another change could get the same times, so `key` cannot be relied on.
    bool is_fresh;
} FileIdentity;

bool file_identify(int descriptor, FileIdentity *identity);

// Reads `size` bytes, or fewer if the file has shrunk. A mapping would raise SIGBUS instead.
bool file_read(int descriptor, size_t size, Arena *arena, Bytes *bytes);
