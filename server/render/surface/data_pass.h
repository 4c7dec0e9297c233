// Pictures of facts about the surfaces: their depth, their normals, and which objects they belong to.
#pragma once

#include "render/surface/surface_program.h"

typedef struct {
    DataKind kind;      // DATA_CONSTANT is white, or with `writes_ids` the id's two bytes and an alpha of 1
    bool writes_ids;    // never antialiased
    StringList names;   // other objects write 0; with none, all count
    bool ignores_walls; // other objects are not drawn at all
    float least_alpha;  // of a blended surface, for it to be seen
} DataPicture;

// At the output's size, and 0 where nothing is. Depth is R32F, white is R8 and the others are RGBA8.
Target *data_pass_draw(Frame *frame, const DataPicture *picture);
