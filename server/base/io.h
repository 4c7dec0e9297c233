// Whole reads and writes on file descriptors. Each sets errno on failure.
#pragma once

#include "base/common.h"

bool io_write(int fd, Bytes bytes);
bool io_read(int fd, void *data, size_t size); // an early end is a failure

// Writes the first `size` bytes of the file `source`, whose position stays where it is.
bool io_copy(int fd, int source, uint64_t size);

// Reads the start of a small file, such as one in /proc, and ends it with a zero byte.
bool io_read_text(const char *path, char *text, size_t capacity);
