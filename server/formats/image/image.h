// Pictures in memory, and their way from and to files.
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

typedef enum {
    PIXELS_RGBA8,  // straight alpha
    PIXELS_GREY16, // in the machine's byte order
    PIXELS_RGBA16, // the same, with straight alpha
} PixelFormat;

// Rows run from the top and have no padding.
typedef struct {
    int width, height;
    PixelFormat format;
    bool has_alpha; // false promises that every pixel is opaque
    uint8_t *pixels;
} Image;

// A transparent RGBA8 image, if the limits allow it.
bool image_allocate(double width, double height, Arena *arena, Image *image, Place place);

// Replaces an RGBA8 image with the same as PIXELS_RGBA16.
void image_widen(Image *image, Arena *arena);

// Replaces an RGBA8 image with one of another size.
bool image_resize(Image *image, int width, int height, Arena *arena, Place place);

// Mixes encoded values, as a white page would show the pixel.
static inline int level_on_white(const uint8_t *rgba, int channel)
{
    return 255 - ((255 - rgba[channel]) * rgba[3] + 127) / 255;
}

typedef enum {
    IMAGE_AS_PHOTO,  // turned upright by its EXIF orientation, and converted to sRGB by its profile
    IMAGE_AS_STORED, // the samples as they are: glTF textures, normal maps, fog maps
    IMAGE_AS_PASS,   // the same, but 16-bit grey stays PIXELS_GREY16
    IMAGE_AS_DATA,   // the samples as they are, always as PIXELS_RGBA16; an 8-bit level becomes 257 times
                     // itself
} ImageReading;

// Reads PNG, JPEG, WebP, KTX2 or SVG (at its own size), told apart by their bytes. Checks the limits before
// it allocates.
bool image_decode(Bytes file, ImageReading reading, Arena *arena, Image *image, Place place);

// Only the size that IMAGE_AS_STORED would give, from the header. False if that is wrong or cannot tell.
bool image_peek_size(Bytes file, Image *image);

// Linear RGB, three floats a pixel, rows from the top.
typedef struct {
    int width, height;
    float *pixels;
} LightImage;

// Reads a Radiance or OpenEXR file, or a picture that image_decode() reads, but not one in a Universal VTT
// map.
bool light_image_decode(Bytes file, Arena *arena, LightImage *image, Place place);

typedef enum { FORMAT_PNG, FORMAT_JPEG, FORMAT_WEBP } ImageFormat;
typedef enum { COMPRESSION_FAST, COMPRESSION_SMALL } Compression;

typedef struct {
    ImageFormat format;
    Compression compression; // PNG
    int quality;             // JPEG and WebP
} Encoding;

// Appends the file.
bool image_encode(const Image *image, Encoding encoding, Buffer *file, Place place);
const char *image_media_type(ImageFormat format);
