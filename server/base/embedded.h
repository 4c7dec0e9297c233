// Files that the build put into the program: shaders, the preview page, example scenes.
#pragma once

#include "base/common.h"

typedef struct {
    const char *name;        // such as "shaders/common/color.glsl"
    const char *start, *end; // a zero byte is at `end`
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // ends with a NULL name

const EmbeddedFile *embedded_find(const char *name); // NULL if there is none
