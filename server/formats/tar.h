// Writes ustar archives a file at a time, and reads those back. They hold no date or owner, so equal files
// give equal bytes.
#pragma once

#include "base/buffer.h"

// The name has at most 99 bytes.
void tar_append_file(Buffer *archive, const char *name, Bytes content);
void tar_append_end(Buffer *archive);

typedef struct {
    char name[100];
    Bytes content;
} TarFile;

// Takes the first file off `archive`. False at its end, or if it is no tar.
bool tar_take_file(Bytes *archive, TarFile *file);
