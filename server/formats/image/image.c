#include "formats/image/image.h"

#include <math.h>
#include <string.h>

#include "base/color.h"
#include "base/limit.h"
#include "formats/file_type.h"
#include "formats/image/codecs.h"
#include "formats/image/svg.h"
#include "formats/uvtt.h"

bool decoding_allocate(Decoding *decoding, uint32_t width, uint32_t height)
{
    double final_size = decoding->reading == IMAGE_AS_DATA ? 8 : 4;
    size_t pixel_size = decoding->image.format == PIXELS_RGBA16 ? 8 : 4;
    if (!limit_allows_image(width, height, decoding->place) ||
        !limit_allows(LIMIT_DECODED, final_size * width * height, decoding->place))
        return false;
    decoding->image.width = (int)width;
    decoding->image.height = (int)height;
    if (decoding->wants_size_only)
        return false;
    decoding->image.pixels = arena_alloc(decoding->arena, (size_t)width * height, pixel_size);
    return true;
}

static bool is_opaque(const Image *image)
{
    const uint8_t *pixel = image->pixels;
    for (int y = 0; y < image->height; y++) {
        uint8_t alpha = 255;
        for (int x = 0; x < image->width; x++, pixel += 4)
            alpha &= pixel[3];
        if (alpha != 255)
            return false;
    }
    return true;
}

static bool svg_decode(Bytes file, Decoding *decoding)
{
    Image drawn;
    if (!svg_draw(file, (vec2s){0}, decoding->scratch, &drawn, decoding->place) ||
        !decoding_allocate(decoding, (uint32_t)drawn.width, (uint32_t)drawn.height))
        return false;
    memcpy(decoding->image.pixels, drawn.pixels, (size_t)drawn.width * drawn.height * 4);
    decoding->image.has_alpha = true;
    return true;
}

static bool decode_samples(Bytes file, const char *wanted, Decoding *decoding)
{
    switch (file_type_of(file).kind) {
    case FILE_PNG:
        return png_decode(file, decoding);
    case FILE_JPEG:
        return jpeg_decode(file, decoding);
    case FILE_WEBP:
        return webp_decode(file, decoding);
    case FILE_KTX2:
        return ktx2_decode(file, decoding);
    case FILE_SVG:
        return svg_decode(file, decoding);
    default:
        return file_type_refuse(file, wanted, decoding->place);
    }
}

static bool decode(Bytes file, const char *wanted, ImageReading reading, Arena *arena, Image *image,
                   Place place)
{
    Arena scratch = {0};
    Decoding decoding = {.arena = arena, .scratch = &scratch, .place = place, .reading = reading};
    bool is_read = decode_samples(file, wanted, &decoding);
    if (is_read) {
        *image = decoding.image;
        image->has_alpha = image->has_alpha && (image->format != PIXELS_RGBA8 || !is_opaque(image));
        if (decoding.is_cmyk)
            cmyk_to_srgb(image, decoding.profile, place);
        else if (reading == IMAGE_AS_PHOTO)
            rgb_to_srgb(image, decoding.profile, place);
        if (reading == IMAGE_AS_PHOTO)
            turn_upright(image, decoding.exif);
        if (reading == IMAGE_AS_DATA && image->format == PIXELS_RGBA8)
            image_widen(image, arena);
    }
    arena_free(&scratch);
    return is_read;
}

bool image_decode(Bytes file, ImageReading reading, Arena *arena, Image *image, Place place)
{
    Buffer inner = {0};
    bool is_map = uvtt_is_map(file);
    bool is_read = (!is_map || uvtt_read_picture(file, &inner, place)) &&
                   decode(is_map ? buffer_bytes(&inner) : file, "a PNG, JPEG, WebP, KTX2 or SVG image",
                          reading, arena, image, place);
    buffer_free(&inner);
    return is_read;
}

bool image_peek_size(Bytes file, Image *image)
{
    Arena scratch = {0};
    Problem unreported = {0};
    Decoding decoding = {.scratch = &scratch,
                         .place.problem = &unreported,
                         .reading = IMAGE_AS_STORED,
                         .wants_size_only = true};
    if (file_type_of(file).kind != FILE_SVG)
        decode_samples(file, "", &decoding);
    *image = (Image){.width = decoding.image.width, .height = decoding.image.height};
    problem_free(&unreported);
    arena_free(&scratch);
    return image->width > 0;
}

typedef struct {
    Arena *arena;
    LightImage *image;
    Place place;
} LightDecoding;

static float *allocate_light(void *context, double width, double height)
{
    const LightDecoding *decoding = context;
    if (!limit_allows_image(width, height, decoding->place) ||
        !limit_allows(LIMIT_DECODED, width * height * sizeof(float[3]), decoding->place))
        return NULL;
    *decoding->image = (LightImage){(int)width, (int)height,
                                    ARENA_NEW(decoding->arena, float, (size_t)(width * height) * 3)};
    return decoding->image->pixels;
}

static bool photo_to_light(const Image *photo, LightDecoding *decoding)
{
    size_t count = (size_t)photo->width * photo->height;
    if (!allocate_light(decoding, photo->width, photo->height))
        return false;
    float light[256];
    for (int level = 0; level < 256; level++)
        light[level] = srgb_to_linear(level / 255.0f);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 3; c++)
            decoding->image->pixels[i * 3 + c] = light[photo->pixels[i * 4 + c]];
    return true;
}

static bool exr_decode(Bytes file, LightDecoding *decoding)
{
    // Well above the limit, so that an ordinary large file gets the message that names its flag.
    int max_side = (int)MIN(limits[LIMIT_IMAGE_SIDE].value * 4, INT32_MAX);
    ExrReading reading = {.allocate = allocate_light, .context = decoding, .max_side = max_side};
    if (!exr_read(file.data, file.size, &reading))
        return reading.error[0] &&
               place_fail(decoding->place, "the OpenEXR image cannot be read: %s", reading.error);
    // A sun that is too bright for half floats was stored as infinity.
    const float largest_half = 65504;
    float *values = decoding->image->pixels;
    for (size_t i = 0; i < (size_t)decoding->image->width * decoding->image->height * 3; i++)
        values[i] = values[i] == INFINITY ? largest_half : fmaxf(values[i], 0);
    return true;
}

bool light_image_decode(Bytes file, Arena *arena, LightImage *image, Place place)
{
    FileKind kind = file_type_of(file).kind;
    if (kind == FILE_RADIANCE)
        return radiance_decode(file, arena, image, place);
    if (kind == FILE_EXR)
        return exr_decode(file, &(LightDecoding){arena, image, place});
    Arena scratch = {0};
    Image photo;
    bool is_read = decode(file, "a Radiance HDR, OpenEXR, PNG, JPEG, WebP or KTX2 image", IMAGE_AS_PHOTO,
                          &scratch, &photo, place) &&
                   photo_to_light(&photo, &(LightDecoding){arena, image, place});
    arena_free(&scratch);
    return is_read;
}

bool image_encode(const Image *image, Encoding encoding, Buffer *file, Place place)
{
    if (encoding.format == FORMAT_PNG) {
        png_encode(image, encoding.compression, file);
        return true;
    }
    if (image->format == PIXELS_GREY16)
        return place_fail(place, "only PNG can hold 16-bit grey");
    return encoding.format == FORMAT_JPEG ? jpeg_encode(image, encoding.quality, file, place)
                                          : webp_encode(image, encoding.quality, file, place);
}

const char *image_media_type(ImageFormat format)
{
    static const char *const types[] = {
        [FORMAT_PNG] = "image/png", [FORMAT_JPEG] = "image/jpeg", [FORMAT_WEBP] = "image/webp"};
    return types[format];
}
