// Which vertices a primitive draws, in what order, and their attributes, plain or from Draco.
#pragma once

#include "formats/gltf/accessors.h"

typedef struct {
    Json attributes, draco_attributes;
    size_t stored_count; // of the vertices in the file

    // Primitives may share one large accessor, so each keeps only the vertices that it uses.
    const uint32_t *used;
    size_t used_count;

    Topology topology;
    const uint32_t *indices; // into `used`, as a plain list; in the model's arena
    size_t index_count;
} Vertices;

// The primitive must have positions.
Vertices gltf_vertices(Reader *reader, Json primitive);

// The values of the used vertices, or NULL if `attributes` (the primitive's or a morph target's) lacks
// `name`. The accessor must have `min_width` to `gather.width` components.
float *vertices_attribute(Reader *reader, const Vertices *vertices, Json attributes, const char *name,
                          int min_width, Gather gather);
