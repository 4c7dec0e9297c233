// A file that appears whole or not at all, so that a failed render leaves an earlier picture as it was.
#pragma once

#include "base/folders.h"

// One at a time may be open. Each function sets errno on failure.
typedef struct {
    int fd;
    Path path, temporary; // `temporary` is empty when the output is written in place
} OutputFile;

// "-" is standard output. That under any name, a pipe, a device and a file that is open but has no name left
// are written in place.
bool output_file_open(OutputFile *file, const char *path);

// Both close the file.
bool output_file_keep(OutputFile *file);
void output_file_discard(OutputFile *file);
