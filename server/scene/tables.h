// The field tables of a scene's objects, and what their rows and checks share.
#pragma once

#include "scene/scene.h"

extern const FieldTable scene_table, output_table, sequence_table, camera_table, background_table,
    environment_table, light_table, object_table, decal_table, material_table, animation_table,
    uniform_image_table, uniform_array_table;

// Describes a uniform's value, at its offset in the UserUniform.
Field uniform_field(const UserUniform *uniform);

extern const char *const lighting_names[];

// Checks the keys whose meaning depends on the scene's `lighting`.
void lighting_check(const Scene *scene, Problem *problem);

// Sets the members whose defaults depend on other members.
void light_fill_defaults(SceneLight *light);

// For the material of a shape or a mesh, which has no textures or layers but those that it names.
void material_warn_of_idle_keys(const SceneMaterial *material, Problem *problem);

// Far beyond any scene, and small enough that products of a few such numbers fit in a float.
#define WORLD_EXTENT 1e9
#define COORDINATES RANGE(-WORLD_EXTENT, WORLD_EXTENT), .unit = "metres"
#define DIRECTION RANGE(-WORLD_EXTENT, WORLD_EXTENT)
#define ANY_ANGLE RANGE(-1e6, 1e6), .unit = "degrees"
#define MOMENT RANGE(-1e6, 1e6), .unit = "seconds"
#define INTENSITY RANGE(0, 1e6)

// The place of a member in a check, whose `problem` is in scope.
#define AT(object, member) key_place(&(object)->origin, #member, problem)

#define REFUSE_IF_GIVEN(object, member, ...) \
    ((void)(GIVEN(object, member) && place_fail(AT(object, member), __VA_ARGS__)))

// For a key that is in order, but that the keys around it leave with nothing to do.
#define WARN_IF_GIVEN(object, member, when)                                                               \
    (GIVEN(object, member) ? place_warn((Place){.problem = problem, .subject = (object)->origin.pointer}, \
                                        "\"" #member "\" has no effect " when)                            \
                           : (void)0)

#define REFUSE_IF_ZERO(object, member)                                   \
    ((void)(GIVEN(object, member) && vector_is_zero((object)->member) && \
            place_fail(AT(object, member), "a direction cannot be [0, 0, 0]")))

static inline bool vector_is_zero(vec3s v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z == 0;
}
