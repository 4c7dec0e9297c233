// What a render's reply looks like as baselines: PNGs, animated where the reply has several pictures.
#pragma once

#include "base/field.h"
#include "formats/image/image.h"

typedef struct {
    Bytes png;
    // A JPEG or WebP colour pass beside passes in PNG, which may be of another size or depth. Else empty.
    Bytes color_png;
    StringList left_out; // the files and folders of a tar that hold no picture
} Baselines;

bool baselines_of_reply(Bytes reply, Arena *arena, Baselines *baselines, Place place);

Bytes picture_as_png(Image image, Arena *arena);
