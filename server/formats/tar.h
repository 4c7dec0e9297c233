// Writes ustar archives a file at a time. They hold no date or owner, so equal files give equal bytes.
#pragma once

#include "base/buffer.h"

// The name has at most 99 bytes.
void tar_append_file(Buffer *archive, const char *name, Bytes content);
void tar_append_end(Buffer *archive);
