// `objects` with their meshes and instances, and `decals`: everything that has a transform.
#include <math.h>

#include "scene/tables.h"

// clang-format off
#define TRANSFORM_FIELD(Struct, member, field_type) \
    .key = #member, .type = (field_type), .offset = offsetof(Struct, transform.member)
#define TRANSFORM_FIELDS(Struct) \
    {TRANSFORM_FIELD(Struct, position, FIELD_VEC3), .fallback = "[0, 0, 0]", COORDINATES, \
     .help = "Where its origin is."}, \
    {TRANSFORM_FIELD(Struct, rotation, FIELD_ROTATION), .fallback = "[0, 0, 0]", ANY_ANGLE, \
     .help = "[x, y, z] in degrees, composed as Ry Rx Rz, or a quaternion [x, y, z, w]."}, \
    {TRANSFORM_FIELD(Struct, scale, FIELD_VEC3), .fallback = "1", DIRECTION, .one_for_all = true, \
     .help = "One factor, or one for each axis. A negative factor mirrors."}, \
    {TRANSFORM_FIELD(Struct, matrix, FIELD_NUMBERS), DIRECTION, \
     .help = "16 numbers, column by column, in place of `position`, `rotation` and `scale`."}
// clang-format on

static void check_transform(const Origin *origin, const Transform *transform, Problem *problem)
{
    size_t base = (size_t)((const char *)transform - (const char *)origin);
    if (!origin_has(origin, base + offsetof(Transform, matrix)))
        return;
    const float *m = transform->matrix.items;
    const char *fault = NULL;
    if (origin_has(origin, base + offsetof(Transform, position)) ||
        origin_has(origin, base + offsetof(Transform, rotation)) ||
        origin_has(origin, base + offsetof(Transform, scale)))
        fault = "cannot go with \"position\", \"rotation\" or \"scale\", which it replaces";
    else if (transform->matrix.count != 16)
        fault = "expected a list of 16 numbers";
    else if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-4f)
        fault = "its bottom row must be 0, 0, 0, 1; the order is column-major, with the position in items 12 "
                "to 14";
    if (fault)
        place_fail(key_place(origin, "matrix", problem), "%s", fault);
}

static const Field instance_fields[] = {
    TRANSFORM_FIELDS(SceneInstance),
    {FIELD(SceneInstance, color, FIELD_COLOR), .fallback = "\"#ffffff\"",
     .help = "Multiplies the material's colour."},
    {FIELD(SceneInstance, texture_offset, FIELD_VEC2), .fallback = "[0, 0]", RANGE(-1e6, 1e6),
     .help = "Is added to the material's, so that each copy can show another cell of a sheet."},
    {FIELD(SceneInstance, name, FIELD_STRING), .help = "For masks and effects to refer to this copy alone."},
    {FIELD(SceneInstance, id, FIELD_INT), RANGE(0, 65535),
     .help = "Its value in the id pass, in place of the object's. A child or a node keeps an id of its own."},
};

static void check_instance(const void *object, Problem *problem)
{
    const SceneInstance *instance = object;
    check_transform(&instance->origin, &instance->transform, problem);
}

static const FieldTable instance_table = {
    .name = "instance",
    .help = "One copy of an object and its children, placed inside the object's transform.",
    FIELDS(SceneInstance, instance_fields),
    .limit = &limits[LIMIT_INSTANCES],
    .check = check_instance,
};

static const Field mesh_fields[] = {
    {FIELD(SceneMesh, positions, FIELD_NUMBERS), .required = true, COORDINATES,
     .help = "x, y and z of each vertex."},
    {FIELD(SceneMesh, normals, FIELD_NUMBERS), DIRECTION,
     .help = "x, y and z for each vertex. Without them, the mesh is flat-shaded."},
    {FIELD(SceneMesh, uvs, FIELD_NUMBERS), DIRECTION,
     .help = "u and v for each vertex; 0, 0 is a texture's top left."},
    {FIELD(SceneMesh, colors, FIELD_NUMBERS), RANGE(0, 1),
     .help = "r, g and b, or r, g, b and a, for each vertex, sRGB-encoded."},
    {FIELD(SceneMesh, indices, FIELD_INDICES),
     .help =
         "Three vertices for each triangle, counter-clockwise from the front. Without them, the vertices are "
         "taken in order."},
};

static void check_indices(const SceneMesh *mesh, size_t vertices, Problem *problem)
{
    IndexList indices = mesh->indices;
    if (indices.count == 0 || indices.count % 3 != 0)
        place_fail(AT(mesh, indices), "expected 3 indices for each triangle, not %zu in all", indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        if (indices.items[i] >= vertices) {
            problem_at(problem, arena_printf(&problem->arena, "%s/indices/%zu", mesh->origin.pointer, i),
                       "%u is out of range: the mesh has %zu vertices", indices.items[i], vertices);
            return;
        }
    }
}

static void check_mesh(const void *object, Problem *problem)
{
    const SceneMesh *mesh = object;
    size_t vertices = mesh->positions.count / 3;
    if (vertices == 0 || mesh->positions.count % 3 != 0) {
        place_fail(AT(mesh, positions), "expected 3 numbers for each vertex, not %zu in all",
                   mesh->positions.count);
        return;
    }
    static const char mismatch[] = "expected %s numbers for each of the %zu vertices, not %zu in all";
    if (GIVEN(mesh, normals) && mesh->normals.count != vertices * 3)
        place_fail(AT(mesh, normals), mismatch, "3", vertices, mesh->normals.count);
    if (GIVEN(mesh, uvs) && mesh->uvs.count != vertices * 2)
        place_fail(AT(mesh, uvs), mismatch, "2", vertices, mesh->uvs.count);
    if (GIVEN(mesh, colors) && mesh->colors.count != vertices * 3 && mesh->colors.count != vertices * 4)
        place_fail(AT(mesh, colors), mismatch, "3 or 4", vertices, mesh->colors.count);
    if (GIVEN(mesh, indices))
        check_indices(mesh, vertices, problem);
    else if (vertices % 3 != 0)
        place_fail(AT(mesh, positions),
                   "without \"indices\", expected 3 vertices for each triangle, not %zu in all", vertices);
}

static const FieldTable mesh_table = {
    .name = "mesh",
    .help = "Triangles, as flat lists of numbers.",
    FIELDS(SceneMesh, mesh_fields),
    .check = check_mesh,
};

static const Field terrain_fields[] = {
    {FIELD(SceneTerrain, image, FIELD_ASSET), .required = true,
     .help = "A grey image of 8 or 16 bits, top row at -Z. Black is height 0 and white is 1."},
};

static const FieldTable terrain_table = {
    .name = "terrain",
    .help = "Ground from a height map: a 1 m square in XZ, laid out as a `plane`.",
    FIELDS(SceneTerrain, terrain_fields),
};

static const char *const anchor_names[] = {"bottom", "center", NULL};

static const Field normalize_fields[] = {
    {FIELD(SceneNormalize, size, FIELD_NUMBER), .fallback = "1", ABOVE(0, WORLD_EXTENT), .unit = "metres",
     .help = "The length that its longest side gets."},
    {FIELD(SceneNormalize, anchor, FIELD_ENUM), .fallback = "\"bottom\"", .names = anchor_names,
     .help = "The point of its bounds that moves to its origin."},
};

static const FieldTable normalize_table = {
    .name = "normalize",
    .help = "Brings a model to a known size and place, before its transform.",
    FIELDS(SceneNormalize, normalize_fields),
};

static const Field node_fields[] = {
    {FIELD(SceneNode, visible, FIELD_BOOL),
     .help = "False hides it. True shows it, even under a node that is hidden."},
    {FIELD(SceneNode, material, FIELD_OBJECT), .table = &material_table,
     .help = "Its keys win over those of `material`, `materials` and the nodes above."},
    {FIELD(SceneNode, offset, FIELD_VEC3), .fallback = "[0, 0, 0]", DIRECTION,
     .help = "Moves it in the model's own units and axes, before `up_axis` and `normalize`."},
    {FIELD(SceneNode, name, FIELD_STRING), .help = "For masks and effects to refer to."},
    {FIELD(SceneNode, id, FIELD_INT), RANGE(0, 65535), .help = "Its value in the id pass."},
};

static const FieldTable node_table = {
    .name = "node",
    .help = "Changes to one node of a model, which reach its descendants.",
    FIELDS(SceneNode, node_fields),
};

static const char *const up_axis_names[] = {"y", "z", NULL};
static const char *const missing_names[] = {"error", "skip", NULL};
static const char *const shape_names[] = {"box",   "sphere", "cylinder", "cone",   "capsule",
                                          "torus", "plane",  "quad",     "sprite", NULL};

static const Field object_fields[] = {
    {FIELD(SceneObject, shape, FIELD_ENUM), .names = shape_names,
     .help =
         "A shape that fills a 1 m cube around the origin, with axis Y. A `plane` faces +Y and a `quad` +Z. "
         "A `sprite` is a `quad` that faces the camera."},
    {FIELD(SceneObject, model, FIELD_ASSET),
     .help = "A glTF, GLB, STL, OBJ, PLY, 3MF, FBX or Collada file, or a ZIP of one with its files."},
    {FIELD(SceneObject, mesh, FIELD_OBJECT), .table = &mesh_table, .help = "Triangles of your own."},
    {FIELD(SceneObject, line, FIELD_OBJECT), .table = &line_table, .help = "A path with a width in pixels."},
    {FIELD(SceneObject, terrain, FIELD_OBJECT), .table = &terrain_table, .help = "Ground from a height map."},
    TRANSFORM_FIELDS(SceneObject),
    {FIELD(SceneObject, material, FIELD_OBJECT), .table = &material_table,
     .help = "On a model, its keys override those of every material."},
    {FIELD(SceneObject, children, FIELD_LIST), .table = &object_table,
     .help = "Objects that inherit its transform, `visible` and `hide_in_fog`, and its `id`, shadow, "
             "decal and fog keys unless they give their own."},
    {FIELD(SceneObject, instances, FIELD_LIST), .table = &instance_table,
     .help = "Draws it once for each entry; an empty list draws nothing."},
    {FIELD(SceneObject, name, FIELD_STRING), .help = "For masks and effects to refer to."},
    {FIELD(SceneObject, id, FIELD_INT), RANGE(0, 65535),
     .help = "Its value in the id pass: by default its parent's, or at the top level 1 + its index."},
    {FIELD(SceneObject, visible, FIELD_BOOL), .fallback = "true", .help = "False leaves it out altogether."},
    {FIELD(SceneObject, cast_shadow, FIELD_BOOL), .fallback = "true",
     .help = "Whether it blocks light. By default, occluders and shadow catchers do not."},
    {FIELD(SceneObject, receive_shadow, FIELD_BOOL), .fallback = "true",
     .help = "Whether shadows fall on it."},
    {FIELD(SceneObject, receive_decals, FIELD_BOOL), .fallback = "true",
     .help = "Whether decals paint it. By default, they do not paint an occluder."},
    {FIELD(SceneObject, receive_fog_of_war, FIELD_BOOL), .fallback = "true",
     .help = "Whether the fog of war covers it."},
    {FIELD(SceneObject, hide_in_fog, FIELD_ENUM), FOG_HIDING,
     .help = "Leaves no trace of it while its origin is out of sight in the fog of war or, with "
             "`unexplored`, only while that was never seen."},
    {FIELD(SceneObject, materials, FIELD_MAP), .table = &material_table,
     .help = "Overrides a model's materials by name or index, and wins over `material`."},
    {FIELD(SceneObject, nodes, FIELD_MAP), .table = &node_table,
     .help = "Hides, moves, recolours, names and numbers a model's nodes, by name or index."},
    {FIELD(SceneObject, up_axis, FIELD_ENUM), .fallback = "\"y\"", .names = up_axis_names,
     .help = "The model's up axis. With `z`, its (x, y, z) is the scene's (x, z, -y), before `normalize`."},
    {FIELD(SceneObject, model_lights, FIELD_BOOL), .fallback = "true",
     .help = "Whether the model's own lamps shine."},
    {FIELD(SceneObject, missing_textures, FIELD_ENUM), .fallback = "\"error\"", .names = missing_names,
     .help = "`skip` draws a model without the textures that are not found, and warns."},
    {FIELD(SceneObject, animation, FIELD_SELECTOR), .may_be_false = true,
     .help = "The model's animation that plays at `time`: by default its first. False is the rest pose."},
    {FIELD(SceneObject, loop, FIELD_BOOL), .fallback = "false",
     .help = "Repeats the model's animation. Otherwise its last pose holds."},
    {FIELD(SceneObject, variant, FIELD_SELECTOR), .help = "The model's material variant."},
    {FIELD(SceneObject, scene, FIELD_SELECTOR), .help = "The model's scene, in place of its default one."},
    {FIELD(SceneObject, normalize, FIELD_OBJECT), .table = &normalize_table,
     .help = "Scales and moves a model to a known size and place."},
};

// With a `type`, the material's own check refuses these.
static void warn_of_lit_keys(const SceneMaterial *material, Problem *problem)
{
    for (size_t i = 0; i < material_table.field_count; i++) {
        const Field *field = &material_table.fields[i];
        if ((field->only_for & VARIANT(MATERIAL_STANDARD)) && origin_has(&material->origin, field->offset))
            place_warn((Place){.problem = problem, .subject = material->origin.pointer},
                       "\"%s\" has no effect on a line, which is unlit", field->key);
    }
}

static void check_line_object(const SceneObject *object, Problem *problem)
{
    const SceneMaterial *material = &object->material;
    if (!GIVEN(material, type))
        warn_of_lit_keys(material, problem);
    else if (material->type != MATERIAL_UNLIT)
        place_fail(AT(material, type), "a line is always \"unlit\"");
    if (GIVEN(material, textures[SLOT_BASE_COLOR]))
        place_fail(key_place(&material->origin, "texture", problem), "a line takes no texture");
    if (object->cast_shadow)
        WARN_IF_GIVEN(object, cast_shadow, "on a line");
}

int object_kind_count(const SceneObject *object)
{
    return GIVEN(object, shape) + GIVEN(object, model) + GIVEN(object, mesh) + GIVEN(object, line) +
           GIVEN(object, terrain);
}

static void check_object(const void *record, Problem *problem)
{
    const SceneObject *object = record;
    check_transform(&object->origin, &object->transform, problem);
    int kinds = object_kind_count(object);
    if (kinds > 1)
        problem_at(problem, object->origin.pointer,
                   "an object takes only one of \"shape\", \"model\", \"mesh\", \"line\" and \"terrain\"");
    if (GIVEN(object, line))
        check_line_object(object, problem);
    if (!GIVEN(object, model)) {
        static const char no_model[] = "applies only to an object with a \"model\"";
        REFUSE_IF_GIVEN(object, materials, no_model);
        REFUSE_IF_GIVEN(object, nodes, no_model);
        REFUSE_IF_GIVEN(object, up_axis, no_model);
        REFUSE_IF_GIVEN(object, model_lights, no_model);
        REFUSE_IF_GIVEN(object, missing_textures, no_model);
        REFUSE_IF_GIVEN(object, animation, no_model);
        REFUSE_IF_GIVEN(object, loop, no_model);
        REFUSE_IF_GIVEN(object, variant, no_model);
        REFUSE_IF_GIVEN(object, scene, no_model);
        REFUSE_IF_GIVEN(object, normalize, no_model);
        material_warn_of_idle_keys(&object->material, problem);
    }
    if (kinds == 0)
        WARN_IF_GIVEN(object, material, "on a group, for its children do not inherit it");
}

const FieldTable object_table = {
    .name = "object",
    .help = "A shape, a model, a mesh, a line, a terrain or, with none of these, a group.",
    FIELDS(SceneObject, object_fields),
    .limit = &limits[LIMIT_INSTANCES],
    .check = check_object,
};

static const char *const shading_names[] = {"lit", "flat", NULL};

static const Field decal_fields[] = {
    TRANSFORM_FIELDS(SceneDecal),
    {FIELD(SceneDecal, texture, FIELD_PICTURE), .help = "The picture, laid out as on a `plane`."},
    {FIELD(SceneDecal, color, FIELD_COLOR), .fallback = "\"#ffffff\"", .help = "Multiplies the texture."},
    {FIELD(SceneDecal, opacity, FIELD_NUMBER), .fallback = "1", RANGE(0, 1), .help = "Multiplies its alpha."},
    {FIELD(SceneDecal, shading, FIELD_ENUM), .fallback = "\"lit\"", .names = shading_names,
     .help =
         "`lit` is shaded as a `lambert` surface with the receiver's normal and shadows. `flat` keeps its "
         "own colour, darkened by shadows."},
    {FIELD(SceneDecal, roughness, FIELD_NUMBER), .fallback = "0.5", RANGE(0, 1),
     .help = "With this or `metallic`, a lit decal is glossy like a `standard` material."},
    {FIELD(SceneDecal, metallic, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), .help = "1 for foil."},
    {FIELD(SceneDecal, object, FIELD_STRING),
     .help = "The name of an object or an instance. The decal's transform is then inside that one's, and it "
             "paints nothing else."},
    {FIELD(SceneDecal, max_queue, FIELD_INT), .fallback = "2500", RANGE(0, 10000),
     .help = "The last queue that it paints; 3000 takes in glass and blended surfaces. With `object`, all by "
             "default."},
    {FIELD(SceneDecal, shadow_strength, FIELD_NUMBER), .fallback = "0.6", RANGE(0, 1),
     .help = "How much a full shadow darkens a `flat` decal."},
    {FIELD(SceneDecal, max_angle, FIELD_NUMBER), .fallback = "80", RANGE(0, 180), .unit = "degrees",
     .help = "A surface whose normal is further than this from the decal's +Y takes none; it fades in over "
             "the 10 degrees before. 180 paints everything."},
    {FIELD(SceneDecal, hide_in_fog, FIELD_ENUM), FOG_HIDING,
     .help = "Leaves it out while its origin is out of sight in the fog of war or, with `unexplored`, only "
             "while that was never seen."},
};

static void check_decal(const void *object, Problem *problem)
{
    const SceneDecal *decal = object;
    check_transform(&decal->origin, &decal->transform, problem);
    if (decal->shading != DECAL_FLAT)
        WARN_IF_GIVEN(decal, shadow_strength, "unless \"shading\" is \"flat\"");
    if (decal->shading == DECAL_FLAT) {
        WARN_IF_GIVEN(decal, roughness, "when \"shading\" is \"flat\"");
        WARN_IF_GIVEN(decal, metallic, "when \"shading\" is \"flat\"");
    }
}

const FieldTable decal_table = {
    .name = "decal",
    .help = "A 1 m cube that paints the surfaces inside it, along its own -Y.",
    FIELDS(SceneDecal, decal_fields),
    .limit = &limits[LIMIT_DECALS],
    .check = check_decal,
};
