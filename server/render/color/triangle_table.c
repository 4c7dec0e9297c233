// A value that is linear over a triangle, once divided by w, is linear over the picture too. So a record
// holds a plane for each such value: three numbers, which the shader weighs by (x, y, 1).
//
// Neighbours on a gently curved surface form a patch, all of which is shaded in one go, each pixel by one of
// its own records. A triangle's number is its patch's first record, from 1, and then PATCH_BITS for how far
// its own is past that.
#include "render/color/triangle_table.h"

#include <string.h>

#include <cglm/struct.h>

#include "gpu/texture.h"
#include "render/draw/tiles.h"
#include "render/resources/meshes.h"

// GL moves a corner by up to 1/512 of a pixel, which may turn a sliver of this width over.
#define SLIVER_PIXELS (1.0 / 128)
// How nearly an earlier record must give a triangle's depth and other values, to serve for it too.
#define DEPTH_TOLERANCE 2e-6
#define VALUE_TOLERANCE 1e-5
// In radians for each pixel: how fast a normal may turn within a patch, for a roughness of 1 and at most.
#define GENTLE_TURN 0.24
#define MOST_GENTLE_TURN 0.06

enum { PATCH_BITS = 8 };
enum { MOST_VALUES = 1 + 3 + 4 + 3 + 2 * MESH_UV_SETS, CONSTANTS = 6, NORMAL_AT = 1 };
// A record's flags, above the bits of Lacks. Each texel of a record costs a shader over 1%.
enum { IS_GLOSSY = 32, IS_FRONT = 64, TAKES_FOG_OF_WAR = 128 };

// A pixel's x and y times w, and w; or a plane over those. The products of floats here would lose a small
// triangle.
typedef struct {
    double x, y, w;
} Triple;

typedef struct {
    vec3s position; // from the eye
    float depth;
    Triple projected;
    vec2s pixel; // if it is in front of the near plane
    float values[MOST_VALUES];
    bool has_values; // half of them belong only to triangles that face away, and need none
    int patch;       // the last that it belongs to, or 0
} Corner;

typedef struct TableBuilder {
    const Stage *stage;
    const TableEntry *entries;
    const View *view;
    RecordLayout layout;
    CellMap holdings;
    int *firsts;
    Buffer corners, records, scratch;
    int record_count, record_texels, value_count;

    // Of the item at hand, and its last record.
    const Item *item;
    const Mesh *mesh;
    Lacks lacks;
    Instance instance;
    vec4s cofactors[3]; // which turn normals
    float handedness;
    Corner *all_corners;
    bool has_record, is_back, is_gentle;
    int patch;
    Triple planes[MOST_VALUES];
} Builder;

static int uv_sets(RecordLayout layout)
{
    int count = 0;
    for (int set = 0; set < MESH_UV_SETS; set++)
        count += layout.has_uvs[set];
    return count;
}

// The first is what gives the depth, and the next three are the normal.
static int value_count(RecordLayout layout)
{
    return 1 + 3 + 4 * layout.has_tangents + 3 * layout.has_colors + 2 * uv_sets(layout);
}

static int record_texels(RecordLayout layout)
{
    return howmany(CONSTANTS + 3 * value_count(layout) + 2 * layout.has_uv_offset, 4);
}

const char *record_defines(RecordLayout layout, Arena *arena)
{
    const char *text = arena_printf(arena, "#define RECORD_TEXELS %d\n", record_texels(layout));
    int at = CONSTANTS + 3 * value_count((RecordLayout){0});
    if (layout.has_tangents)
        text = arena_printf(arena, "%s#define TANGENT_AT %d\n", text, at);
    at += 3 * 4 * layout.has_tangents;
    if (layout.has_colors)
        text = arena_printf(arena, "%s#define COLOR_AT %d\n", text, at);
    at += 3 * 3 * layout.has_colors;
    for (int set = 0; set < MESH_UV_SETS; at += 3 * 2 * layout.has_uvs[set++])
        if (layout.has_uvs[set])
            text = arena_printf(arena, "%s#define UV%d_AT %d\n", text, set, at);
    return layout.has_uv_offset ? arena_printf(arena, "%s#define UV_OFFSET_AT %d\n", text, at) : text;
}

static Triple cross(Triple a, Triple b)
{
    return (Triple){a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

static double dot(Triple a, Triple b)
{
    return a.x * b.x + a.y * b.y + a.w * b.w;
}

static float along_row(vec4s row, vec3s vector, float w)
{
    return row.x * vector.x + row.y * vector.y + row.z * vector.z + row.w * w;
}

static inline vec3s along_rows(const vec4s rows[3], vec3s vector, float w)
{
    return (vec3s){
        {along_row(rows[0], vector, w), along_row(rows[1], vector, w), along_row(rows[2], vector, w)}};
}

static float *append_unit(float *values, vec3s vector)
{
    glm_vec3_scale(vector.raw, 1 / sqrtf(MAX(glms_vec3_norm2(vector), 1e-37f)), values);
    return values + 3;
}

static float *append_numbers(float *values, const float *array, size_t at, int count, float fallback)
{
    for (int i = 0; i < count; i++)
        *values++ = array ? array[at + i] : fallback;
    return values;
}

// This and the next do what surface.vert does.
static void place_corner(const Builder *builder, size_t index, Corner *corner)
{
    const View *view = builder->view;
    vec3s position = along_rows(builder->instance.rows, ((const vec3s *)builder->mesh->positions)[index], 1);
    Triple from_eye = {position.x, position.y, position.z};
    double x = dot(from_eye, (Triple){view->right.x, view->right.y, view->right.z});
    double y = dot(from_eye, (Triple){view->up.x, view->up.y, view->up.z});
    double depth = dot(from_eye, (Triple){view->forward.x, view->forward.y, view->forward.z});
    double w = view->orthographic ? 1 : depth;
    Triple projected = {view->center.x * w + view->focal.x * x, view->center.y * w - view->focal.y * y, w};
    corner->patch = 0;
    corner->has_values = false;
    corner->position = position;
    corner->depth = (float)depth;
    corner->projected = projected;
    corner->pixel = (vec2s){{(float)projected.x / (float)w, (float)projected.y / (float)w}};
}

static void read_values(const Builder *builder, Corner *corner)
{
    const Mesh *mesh = builder->mesh;
    size_t index = (size_t)(corner - builder->all_corners);
    corner->has_values = true;
    float *values = corner->values;
    *values++ = builder->view->orthographic ? corner->depth : 1;
    values =
        mesh->normals
            ? append_unit(values, along_rows(builder->cofactors, ((const vec3s *)mesh->normals)[index], 0))
            : values + 3;
    if (builder->layout.has_tangents) {
        const float *tangent = mesh->tangents ? mesh->tangents + 4 * index : (const float[4]){0};
        values = append_unit(values, along_rows(builder->instance.rows, *(const vec3s *)tangent, 0));
        *values++ = tangent[3] * builder->handedness;
    }
    if (builder->layout.has_colors)
        values = append_numbers(values, mesh->colors, 4 * index, 3, 1);
    for (int set = 0; set < MESH_UV_SETS; set++)
        if (builder->layout.has_uvs[set])
            values = append_numbers(values, mesh->uvs[set], 2 * index, 2, 0);
}

// Around the part that is beyond the near plane. Samples lie an eighth of a pixel inside that.
static PixelRect pixels_of(const View *view, Corner *const corners[3])
{
    vec2s least = {{INFINITY, INFINITY}}, most = {{-INFINITY, -INFINITY}};
    for (int i = 0; i < 3; i++) {
        const Corner *from = corners[i], *to = corners[(i + 1) % 3];
        if (from->depth >= view->near) {
            least = glms_vec2_minv(least, from->pixel);
            most = glms_vec2_maxv(most, from->pixel);
        }
        if ((from->depth >= view->near) == (to->depth >= view->near))
            continue;
        Triple a = from->projected, b = to->projected;
        double share = view->orthographic ? (view->near - from->depth) / (to->depth - from->depth)
                                          : (view->near - a.w) / (b.w - a.w);
        double w = view->orthographic ? 1 : view->near;
        vec2s cut = {{(float)((a.x + share * (b.x - a.x)) / w), (float)((a.y + share * (b.y - a.y)) / w)}};
        least = glms_vec2_minv(least, cut);
        most = glms_vec2_maxv(most, cut);
    }
    float width = (float)view->width, height = (float)view->height;
    int left = (int)CLAMP(least.x, 0, width), right = (int)CLAMP(most.x + 1, 0, width);
    int top = (int)CLAMP(least.y, 0, height), bottom = (int)CLAMP(most.y + 1, 0, height);
    return (PixelRect){left, top, right - left, bottom - top};
}

// `volume` is that of the three projected corners.
static bool is_sliver(const View *view, Corner *const corners[3], double volume)
{
    const Corner *a = corners[0], *b = corners[1], *c = corners[2];
    if (MIN(a->depth, MIN(b->depth, c->depth)) < view->near)
        return false;
    double outline = fabsf(b->pixel.x - a->pixel.x) + fabsf(b->pixel.y - a->pixel.y) +
                     fabsf(c->pixel.x - a->pixel.x) + fabsf(c->pixel.y - a->pixel.y);
    return fabs(volume) < SLIVER_PIXELS * outline * a->projected.w * b->projected.w * c->projected.w;
}

static void give_face_normal(const Builder *builder, Corner *const corners[3])
{
    vec3s a = corners[0]->position, b = corners[1]->position, c = corners[2]->position;
    Triple normal = cross((Triple){(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z},
                          (Triple){(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z});
    double scale = (builder->item->is_mirrored ? -1 : 1) / sqrt(MAX(dot(normal, normal), DBL_MIN));
    vec3s unit = {{(float)(normal.x * scale), (float)(normal.y * scale), (float)(normal.w * scale)}};
    for (int i = 0; i < 3; i++)
        memcpy(corners[i]->values + NORMAL_AT, &unit, sizeof unit);
}

// The triangles of a flat face share a record, and a pixel between them is shaded once.
static bool last_record_serves(const Builder *builder, Corner *const corners[3])
{
    for (int value = 0; value < builder->value_count; value++) {
        for (int i = 0; i < 3; i++) {
            double wanted = corners[i]->values[value];
            double tolerance = value == 0 ? DEPTH_TOLERANCE * fabs(wanted) : VALUE_TOLERANCE;
            if (!(fabs(dot(builder->planes[value], corners[i]->projected) - wanted) <= tolerance))
                return false;
        }
    }
    return true;
}

static float *append_constants(const Builder *builder, float *numbers)
{
    const ItemMaterial *material = builder->item->material;
    bool is_glossy = material->type == MATERIAL_STANDARD;
    numbers = append_numbers(numbers, builder->instance.color.raw, 0, 3, 0);
    *numbers++ = is_glossy ? material->pbr.metallic : 0;
    *numbers++ = material->pbr.roughness;
    *numbers++ = (float)(builder->lacks | (is_glossy ? IS_GLOSSY : 0) |
                         (builder->is_back && material->pbr.double_sided ? 0 : IS_FRONT) |
                         (builder->instance.number > 0 ? TAKES_FOG_OF_WAR : 0));
    return numbers;
}

static void add_record(Builder *builder, Corner *const corners[3], double volume)
{
    Triple a = corners[0]->projected, b = corners[1]->projected, c = corners[2]->projected;
    Triple sides[3] = {cross(b, c), cross(c, a), cross(a, b)};
    if (fabs(volume) < 1e-7 * fabs(a.w * b.w * c.w)) { // seen edge-on, it has one corner's values all over
        memcpy(sides, (Triple[3]){{0, 0, 1}}, sizeof sides);
        volume = a.w;
    }
    size_t size = (size_t)builder->record_texels * sizeof(vec4s);
    float *record = (float *)buffer_reserve(&builder->records, size),
          *numbers = append_constants(builder, record);
    double scale = 1 / volume;
    for (int value = 0; value < builder->value_count; value++) {
        Triple at = {corners[0]->values[value] * scale, corners[1]->values[value] * scale,
                     corners[2]->values[value] * scale};
        Triple plane = {dot(at, (Triple){sides[0].x, sides[1].x, sides[2].x}),
                        dot(at, (Triple){sides[0].y, sides[1].y, sides[2].y}),
                        dot(at, (Triple){sides[0].w, sides[1].w, sides[2].w})};
        builder->planes[value] = plane;
        *numbers++ = (float)plane.x;
        *numbers++ = (float)plane.y;
        *numbers++ = (float)plane.w;
    }
    for (int i = 0; numbers < record + size / sizeof(float); i++)
        *numbers++ = builder->instance.texture_offset.raw[i % 2]; // if it has one; the rest is padding
    buffer_commit(&builder->records, size);
    builder->record_count++;
    builder->has_record = true;
}

// Whether the last record's normal turns so slowly that its neighbours would shade a shared pixel alike.
// Textures are left out, since a mipmap's level can jump from one triangle to the next.
static bool is_gentle(const Builder *builder, const Corner *corner)
{
    const ItemMaterial *material = builder->item->material;
    if (!builder->mesh->normals || builder->mesh->colors || uv_sets(builder->layout) > 0 ||
        (material->layers & ~LAYER_EMISSION))
        return false;
    Triple nearness = builder->view->orthographic ? (Triple){0} : builder->planes[0];
    double turn = 0; // squared, and over w squared
    for (int value = NORMAL_AT; value < NORMAL_AT + 3; value++) {
        double x = builder->planes[value].x - corner->values[value] * nearness.x;
        double y = builder->planes[value].y - corner->values[value] * nearness.y;
        turn += x * x + y * y;
    }
    double roughness = material->type == MATERIAL_STANDARD ? material->pbr.roughness : 1;
    double most = MIN(GENTLE_TURN * roughness * roughness, MOST_GENTLE_TURN) / corner->projected.w;
    return turn < most * most;
}

// A gentle triangle joins the patch of one that it shares a corner with. Any other is a patch by itself.
static void number_last_record(Builder *builder, Corner *const corners[3])
{
    int record = builder->record_count;
    builder->patch = record;
    builder->is_gentle = is_gentle(builder, corners[0]);
    for (int i = 0; builder->is_gentle && i < 3; i++)
        if (corners[i]->patch > MAX(record - (1 << PATCH_BITS), 0))
            builder->patch = MIN(builder->patch, corners[i]->patch);
}

// The bit above the number keeps it a normal float, which no driver changes.
static float number_as_bits(const Builder *builder)
{
    uint32_t bits = 1U << 30 | builder->patch << PATCH_BITS | (builder->record_count - builder->patch);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// GL still culls. This only leaves out what it surely would.
static void add_triangle(Builder *builder, Corner *const corners[3])
{
    double volume = dot(corners[0]->projected, cross(corners[1]->projected, corners[2]->projected));
    bool is_back = (volume > 0) != builder->item->is_mirrored;
    if (is_back && !builder->item->material->pbr.double_sided && !is_sliver(builder->view, corners, volume))
        return;
    PixelRect pixels = pixels_of(builder->view, corners);
    if (pixels.width <= 0 || pixels.height <= 0)
        return;
    cell_map_raise(&builder->holdings, pixels, HOLDS_TRIANGLE_NUMBERS);
    for (int i = 0; i < 3; i++)
        if (!corners[i]->has_values)
            read_values(builder, corners[i]);
    if (!builder->mesh->normals)
        give_face_normal(builder, corners);
    if (!builder->has_record || is_back != builder->is_back || !last_record_serves(builder, corners)) {
        builder->is_back = is_back;
        add_record(builder, corners, volume);
        number_last_record(builder, corners);
    }
    for (int i = 0; builder->is_gentle && i < 3; i++)
        corners[i]->patch = MAX(corners[i]->patch, builder->patch);
    vec4s *texels = (vec4s *)buffer_reserve(&builder->corners, sizeof(vec4s[3]));
    for (int i = 0; i < 3; i++)
        texels[i] = glms_vec4(corners[i]->position, number_as_bits(builder));
    buffer_commit(&builder->corners, sizeof(vec4s[3]));
}

static void add_item(Builder *builder, const Item *item, const MeshBuffer *buffer)
{
    const Mesh *mesh = builder->mesh = buffer->mesh;
    builder->item = item;
    builder->instance = item_instance(item, buffer, builder->view->position, builder->view->position);
    builder->has_record = false;
    const vec4s *rows = builder->instance.rows;
    vec4s *cofactors = builder->cofactors;
    for (int i = 0; i < 3; i++)
        cofactors[i] =
            glms_vec4(glms_vec3_cross(glms_vec3(rows[(i + 1) % 3]), glms_vec3(rows[(i + 2) % 3])), 0);
    builder->handedness = glms_vec4_dot(rows[0], cofactors[0]) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
        cofactors[i] = glms_vec4_scale(cofactors[i], builder->handedness);

    Corner *all = builder->all_corners =
        (Corner *)buffer_reserve(&builder->scratch, mesh->vertex_count * sizeof *all);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        place_corner(builder, i, &all[i]);
    for (const uint32_t *index = mesh->indices; index + 3 <= mesh->indices + mesh->index_count; index += 3)
        add_triangle(builder, (Corner *const[]){&all[index[0]], &all[index[1]], &all[index[2]]});
}

static void add_items(void *piece)
{
    Builder *builder = piece;
    ItemList items = builder->stage->world->items;
    size_t most = RECORDS_A_ROW; // which upload() may add
    for (size_t i = 0; i < items.count; i++)
        most += builder->entries[i].is_listed && items.items[i].is_in_view
                    ? builder->stage->meshes[i]->mesh->index_count / 3
                    : 0;
    buffer_reserve(&builder->corners, most * sizeof(vec4s[3]));
    buffer_reserve(&builder->records, most * builder->record_texels * sizeof(vec4s));
    for (size_t i = 0; i < items.count; i++) {
        builder->lacks = builder->entries[i].lacks;
        if (builder->entries[i].is_listed && items.items[i].is_in_view)
            add_item(builder, &items.items[i], builder->stage->meshes[i]);
        builder->firsts[i + 1] = (int)(builder->corners.size / sizeof(vec4s[3]));
    }
    buffer_free(&builder->scratch);
}

// Its height grows in steps, so that a moving camera finds its last frame's in the pool.
static Target *upload(Gpu *gpu, Buffer *entries, int texels_each)
{
    int width = RECORDS_A_ROW * texels_each, height = 16;
    size_t row_size = (size_t)width * sizeof(vec4s), padding = row_size - entries->size % row_size;
    memset(buffer_reserve(entries, padding), 0, padding);
    int rows = (int)((entries->size + padding) / row_size);
    while (height < rows)
        height *= 2;
    Target *target =
        target_acquire(gpu, (TargetShape){.width = width, .height = height, .color = GL_RGBA32F});
    texture_write(target->color, 0, (PixelRect){0, 0, width, rows}, GL_RGBA, GL_FLOAT, entries->data);
    buffer_free(entries);
    return target;
}

TriangleListing triangle_table_start(const Stage *stage, const TableEntry *entries, RecordLayout layout,
                                     bool has_time)
{
    Arena *arena = stage->context->arena;
    Builder *builder = ARENA_NEW(arena, Builder, 1);
    *builder = (Builder){.stage = stage,
                         .entries = entries,
                         .view = &stage->world->canvas.view,
                         .layout = layout,
                         .holdings = canvas_holdings(stage),
                         .firsts = ARENA_NEW(arena, int, stage->world->items.count + 1),
                         .record_texels = record_texels(layout),
                         .value_count = value_count(layout)};
    return (TriangleListing){builder, parallel_start(add_items, builder, 1, sizeof *builder, has_time)};
}

TriangleTable triangle_table_finish(const TriangleListing *listing, CellMap *holdings)
{
    targets_start_drawing();
    parallel_finish(listing->pile);
    Builder *builder = listing->builder;
    *holdings = builder->holdings;
    return (TriangleTable){.corners = upload(builder->stage->gpu, &builder->corners, 3),
                           .records = upload(builder->stage->gpu, &builder->records, builder->record_texels),
                           .firsts = builder->firsts};
}

void triangle_table_release(const TriangleTable *table)
{
    target_release(table->corners);
    target_release(table->records);
}
