// Writes an animated PNG that loops, a frame at a time.
#pragma once

#include "formats/image.h"

// Set the first four members and leave the rest zero. It owns no memory.
typedef struct {
    int frame_count;
    double fps;
    Compression compression;
    bool opaque; // promises that no frame has alpha, which the first frame alone cannot tell
    int frames_written;
    uint32_t next_chunk;
} ApngWriter;

// Appends the frame: the first after the file's header, the last before its end. The buffer may be sent
// and cleared between calls. All frames have one size and pixel format.
void apng_append_frame(ApngWriter *writer, const Image *frame, Buffer *file);
