// The triangles that a camera may see, each with a numbered record of all that shading it takes. The records
// are laid out as shaders/surface/deferred/record.glsl reads them.
#pragma once

#include "base/cell_map.h"
#include "gpu/target.h"
#include "render/draw/stage.h"

// What a record holds beside a position, a normal and a material's basic values.
typedef struct {
    bool has_tangents, has_colors, has_uvs[MESH_UV_SETS];
} RecordLayout;

// Rows of RGBA32F texels, with RECORDS_A_ROW entries each.
typedef struct {
    Target *corners; // three for each triangle: a position from the eye, and the record's number in w
    Target *records;
    int *firsts; // for each item of the world and one more: how many triangles come before its own
} TriangleTable;

enum { RECORDS_A_ROW = 256 };

const char *record_defines(RecordLayout layout, Arena *arena);

// Of the items for which `is_listed` is true. Where they may show, `cells` gets the level `level`.
TriangleTable triangle_table_make(const Stage *stage, const bool *is_listed, RecordLayout layout,
                                  CellMap *cells, uint8_t level);

void triangle_table_release(const TriangleTable *table);
