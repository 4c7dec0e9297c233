// The triangles that a camera may see, each with a numbered record of all that shading it takes. The records
// are laid out as shaders/surface/deferred/record.glsl reads them.
#pragma once

#include "base/cell_map.h"
#include "base/parallel.h"
#include "gpu/target.h"
#include "render/color/plainer.h"
#include "render/draw/stage.h"

// What a record holds beside a position, a normal and a material's basic values.
typedef struct {
    bool has_tangents, has_colors, has_uvs[MESH_UV_SETS], has_uv_offset;
} RecordLayout;

// How one item of the world enters a table.
typedef struct {
    bool is_listed;
    Lacks lacks; // of the material whose program shades them all
} TableEntry;

// Rows of RGBA32F texels, with RECORDS_A_ROW entries each.
typedef struct {
    Target *corners; // three for each triangle: a position from the eye, and the record's number in w
    Target *records;
    int *firsts; // for each item of the world and one more: how many triangles come before its own
} TriangleTable;

enum { RECORDS_A_ROW = 256 };

const char *record_defines(RecordLayout layout, Arena *arena);

// A table that another thread is making, while this one sets up the shadows.
typedef struct {
    struct TableBuilder *builder;
    Pile *pile;
} TriangleListing;

// There is an entry for each item. It must be finished. Without time for it, no thread is started.
TriangleListing triangle_table_start(const Stage *stage, const TableEntry *entries, RecordLayout layout,
                                     bool has_time);

// `holdings` gets the canvas's cells, with HOLDS_TRIANGLE_NUMBERS where those items may show.
TriangleTable triangle_table_finish(const TriangleListing *listing, CellMap *holdings);

void triangle_table_release(const TriangleTable *table);
