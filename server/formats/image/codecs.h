// What image.c builds on: a reader and a writer for each format, and the steps from samples to a photo.
#pragma once

#include "formats/image/exr.h"
#include "formats/image/image.h"

// A file's samples, with what it says about them. The metadata lies in the file or in `scratch`.
typedef struct {
    Arena *arena, *scratch;
    Place place;
    ImageReading reading;
    Image image;  // has_alpha says only that it may have
    bool is_cmyk; // the four channels are inks, 255 for none
    bool wants_size_only;
    Bytes exif, profile;
} Decoding;

// Checks the limits, and then gives the image its size and pixels of its format. With `wants_size_only` it
// returns false after the size, which ends the decoding.
bool decoding_allocate(Decoding *decoding, uint32_t width, uint32_t height);

bool png_decode(Bytes file, Decoding *decoding);
bool jpeg_decode(Bytes file, Decoding *decoding);
bool webp_decode(Bytes file, Decoding *decoding);
bool ktx2_decode(Bytes file, Decoding *decoding);
bool radiance_decode(Bytes file, Arena *arena, LightImage *image, Place place);

void png_encode(const Image *image, Compression compression, Buffer *file);
bool jpeg_encode(const Image *image, int quality, Buffer *file, Place place);
bool webp_encode(const Image *image, int quality, Buffer *file, Place place);

// The words have alpha in their top byte and blue in their lowest. They may be the image's own pixels.
void copy_from_argb(const uint32_t *words, Image *image);
void straighten_alpha(Image *image); // from premultiplied

void turn_upright(Image *image, Bytes exif);
void mirror_image(Image *image, bool mirrors_x, bool mirrors_y);

// The profile may be empty. One that cannot be used is ignored, with a warning.
void rgb_to_srgb(Image *image, Bytes profile, Place place);
void cmyk_to_srgb(Image *image, Bytes profile, Place place);
