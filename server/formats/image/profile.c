// ICC profiles, through Little CMS.
#include <stdlib.h>
#include <string.h>

#include <lcms2.h>

#include "formats/image/codecs.h"

// NULL if the profile is damaged or describes other channels.
static cmsHTRANSFORM transform_to_srgb(Bytes profile, cmsUInt32Number input_format)
{
    cmsHPROFILE source = cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size);
    if (!source)
        return NULL;
    cmsHPROFILE srgb = allocated(cmsCreate_sRGBProfile());
    // Its shortcut for grey interpolates between too few levels, which shows in the shadows.
    cmsUInt32Number flags = input_format == TYPE_GRAY_8 ? cmsFLAGS_NOOPTIMIZE : 0;
    cmsHTRANSFORM transform =
        cmsCreateTransform(source, input_format, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, flags);
    cmsCloseProfile(srgb);
    cmsCloseProfile(source);
    return transform;
}

// In place. The fourth byte of each pixel is left as it is.
static void apply_transform(cmsHTRANSFORM transform, Image *image)
{
    size_t stride = (size_t)image->width * 4;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = image->pixels + y * stride;
        cmsDoTransform(transform, row, row, (cmsUInt32Number)image->width);
    }
}

static void warn_of_profile(Place place)
{
    place_warn(place, "its ICC profile cannot be used and is ignored");
}

// There are many profiles for sRGB, which differ by rounding. A photo that has one must keep its values.
static bool changes_colors(cmsHTRANSFORM transform)
{
    enum { STEPS = 6, STEP = 255 / (STEPS - 1), TOLERANCE = 2 };
    for (int i = 0; i < STEPS * STEPS * STEPS + 256; i++) {
        uint8_t grey = (uint8_t)i, in[4] = {grey, grey, grey}, out[4];
        for (int c = 0, digits = i - 256; c < 3 && digits >= 0; c++, digits /= STEPS)
            in[c] = (uint8_t)(digits % STEPS * STEP);
        cmsDoTransform(transform, in, out, 1);
        // A channel at 0 beside a bright one magnifies rounding, for the curve is steepest there.
        for (int c = 0; c < 3; c++)
            if (abs(in[c] - out[c]) > (in[c] == 0 ? 4 * TOLERANCE : TOLERANCE))
                return true;
    }
    return false;
}

static void apply_grey_transform(cmsHTRANSFORM transform, Image *image)
{
    uint8_t levels[256], colors[256][4];
    for (int level = 0; level < 256; level++)
        levels[level] = (uint8_t)level;
    cmsDoTransform(transform, levels, colors, 256);
    int largest_change = 0;
    for (int level = 0; level < 256; level++)
        largest_change = MAX(largest_change, abs(colors[level][1] - level));
    if (largest_change <= 1)
        return;
    size_t count = (size_t)image->width * image->height;
    for (uint8_t *pixel = image->pixels; count--; pixel += 4)
        if (pixel[0] == pixel[1] && pixel[1] == pixel[2])
            memcpy(pixel, colors[pixel[0]], 3);
}

static bool describes_grey(Bytes profile)
{
    return profile.size >= sizeof(cmsICCHeader) &&
           memcmp(profile.data + offsetof(cmsICCHeader, colorSpace), "GRAY", 4) == 0;
}

void rgb_to_srgb(Image *image, Bytes profile, Place place)
{
    if (profile.size == 0)
        return;
    bool is_grey = describes_grey(profile);
    cmsHTRANSFORM transform = transform_to_srgb(profile, is_grey ? TYPE_GRAY_8 : TYPE_RGBA_8);
    if (!transform) {
        warn_of_profile(place);
        return;
    }
    if (is_grey)
        apply_grey_transform(transform, image);
    else if (changes_colors(transform))
        apply_transform(transform, image);
    cmsDeleteTransform(transform);
}

void cmyk_to_srgb(Image *image, Bytes profile, Place place)
{
    cmsHTRANSFORM transform = profile.size ? transform_to_srgb(profile, TYPE_CMYK_8_REV) : NULL;
    if (transform)
        apply_transform(transform, image);
    else if (profile.size)
        warn_of_profile(place);
    size_t count = (size_t)image->width * image->height;
    for (uint8_t *pixel = image->pixels; count--; pixel += 4) {
        // With no profile each ink takes its share of the light, as in browsers.
        for (int c = 0; c < 3 && !transform; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
    if (transform)
        cmsDeleteTransform(transform);
}
