// OpenEXR pictures, read by that library, which speaks only C++.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    // Gives zeroed room for three floats a pixel, or NULL to stop.
    float *(*allocate)(void *context, double width, double height);
    void *context;
    int max_side;    // bounds what the library allocates as it opens the file
    char error[256]; // left empty if allocate() stopped the reading
} ExrReading;

// To linear RGB with sRGB's primaries, rows from the top. Values may be negative, and only the conversion
// of a huge one is not finite.
bool exr_read(const uint8_t *data, size_t size, ExrReading *reading);

#ifdef __cplusplus
}
#endif
