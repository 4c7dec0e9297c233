// `material`, with its stencil, dissolve and shader.
#include <limits.h>
#include <string.h>

#include "effects/glsl/uniforms.h"
#include "scene/tables.h"

static const char *const compare_names[] = {"never",         "less",    "less_equal", "equal", "not_equal",
                                            "greater_equal", "greater", "always",     NULL};
static const char *const operation_names[] = {
    "keep", "zero", "replace", "increment", "decrement", "increment_wrap", "decrement_wrap", "invert", NULL};

#define STENCIL_BITS RANGE(0, 127)
#define OPERATION .fallback = "\"keep\"", .names = operation_names

static const Field stencil_fields[] = {
    {FIELD(SceneStencil, ref, FIELD_INT), .fallback = "0", STENCIL_BITS,
     .help = "The value to compare with, and for `replace` to write."},
    {FIELD(SceneStencil, compare, FIELD_ENUM), .fallback = "\"always\"", .names = compare_names,
     .help = "A pixel is drawn if `ref` compares so with the stored value."},
    {FIELD(SceneStencil, pass, FIELD_ENUM), OPERATION,
     .help = "What happens to the stored value where the stencil and depth tests both pass."},
    {FIELD(SceneStencil, fail, FIELD_ENUM), OPERATION, .help = "The same where the stencil test fails."},
    {FIELD(SceneStencil, depth_fail, FIELD_ENUM), OPERATION,
     .help = "The same where only the depth test fails."},
    {FIELD(SceneStencil, read_mask, FIELD_INT), .fallback = "127", STENCIL_BITS,
     .help = "The bits that are compared."},
    {FIELD(SceneStencil, write_mask, FIELD_INT), .fallback = "127", STENCIL_BITS,
     .help = "The bits that may change."},
};

static const FieldTable stencil_table = {
    .name = "stencil",
    .help = "Tests and changes the stencil buffer, which starts each frame at 0.",
    FIELDS(SceneStencil, stencil_fields),
};

static const Field dissolve_fields[] = {
    {FIELD(SceneDissolve, amount, FIELD_NUMBER), .fallback = "0.5", RANGE(0, 1),
     .help = "How much is cut away: 0 leaves the object whole, and at 1 it is gone."},
    {FIELD(SceneDissolve, noise_size, FIELD_NUMBER), .fallback = "0.15", RANGE(0.001, 10),
     .help = "The size of the holes, as a share of the object's longest side."},
    {FIELD(SceneDissolve, edge_width, FIELD_NUMBER), .fallback = "0.06", RANGE(0, 1),
     .help = "The width of the glowing edge, as a share of the range of `amount`."},
    {FIELD(SceneDissolve, edge_color, FIELD_COLOR), .fallback = "\"#33ddff\"", .help = "The edge's colour."},
    {FIELD(SceneDissolve, edge_intensity, FIELD_NUMBER), .fallback = "3", INTENSITY,
     .help = "Multiplies the edge's light."},
    {FIELD(SceneDissolve, direction, FIELD_VEC3), DIRECTION,
     .help =
         "The way that the cut sweeps through the object, in the world. Without it, holes open everywhere."},
    {FIELD(SceneDissolve, seed, FIELD_INT), .fallback = "0", RANGE(0, INT_MAX),
     .help = "Chooses another pattern."},
};

static void check_dissolve(const void *object, Problem *problem)
{
    const SceneDissolve *dissolve = object;
    REFUSE_IF_ZERO(dissolve, direction);
}

static const FieldTable dissolve_table = {
    .name = "dissolve",
    .help = "Cuts a surface away by noise, with a glowing edge. Its shadow follows.",
    FIELDS(SceneDissolve, dissolve_fields),
    .check = check_dissolve,
};

static const Field shader_fields[] = {
    {FIELD(SceneMaterialShader, source, FIELD_STRING), .required = true,
     .help = "GLSL ES 3.00 that defines any of `vec3 displace(Vertex v)`, `void surface(inout Surface s)` "
             "and `vec3 light(Surface s, Light l)`. It may read `time`."},
    {FIELD(SceneMaterialShader, uniforms, FIELD_UNIFORMS),
     .help = "Values by name, as for the `shader` effect. The server declares them."},
    {FIELD(SceneMaterialShader, segments, FIELD_INT), RANGE(1, 256),
     .help = "How finely a shape is cut for `displace`, along each side of its cube: by default 128 for a "
             "plane or a quad, and else 32. Meshes and models keep their own triangles."},
};

static void check_shader(const void *object, Problem *problem)
{
    const SceneMaterialShader *shader = object;
    limit_allows(LIMIT_SHADER_SOURCE, (double)strlen(shader->source), AT(shader, source));
    user_uniforms_check(shader->uniforms, "time displace surface light Vertex Surface Light",
                        AT(shader, uniforms));
}

static const FieldTable shader_table = {
    .name = "material_shader",
    .help =
        "Functions of your own that move a surface, change its material, or replace its response to a light.",
    FIELDS(SceneMaterialShader, shader_fields),
    .check = check_shader,
};

static const char *const type_names[] = {"standard", "lambert", "unlit", "occluder", "shadow_catcher", NULL};
static const char *const filter_names[] = {"linear", "nearest", NULL};
static const char *const alpha_mode_names[] = {"opaque", "mask", "blend", NULL};
static const char *const blend_names[] = {"normal", "add", "multiply", NULL};

#define STANDARD_ONLY .only_for = VARIANT(MATERIAL_STANDARD)
#define TEXTURE(name, slot)                                                                  \
    .key = (name), .type = FIELD_PICTURE, .offset = offsetof(SceneMaterial, textures[slot]), \
    .may_be_false = true

static const Field material_fields[] = {
    {FIELD(SceneMaterial, type, FIELD_ENUM), .fallback = "\"standard\"", .names = type_names,
     .help =
         "`standard` is glTF's metallic-roughness, `lambert` is matte and `unlit` is its colour alone. An "
         "`occluder` writes only depth, and a `shadow_catcher` shows only the shadows that fall on it."},
    {FIELD(SceneMaterial, color, FIELD_COLOR), .fallback = "\"#ffffff\"",
     .help = "The base colour. For a shadow catcher it tints the shadow, and defaults to black."},
    {FIELD(SceneMaterial, opacity, FIELD_NUMBER), .fallback = "1", RANGE(0, 1),
     .help = "Multiplies alpha. For a shadow catcher it is how dark a full shadow is, and defaults to 0.5."},
    {TEXTURE("texture", SLOT_BASE_COLOR),
     .help =
         "A picture that multiplies `color`. For this and every other texture, `false` drops a model's own."},
    {FIELD(SceneMaterial, texture_repeat, FIELD_VEC2), .fallback = "[1, 1]", RANGE(-1e6, 1e6),
     .one_for_all = true, .help = "How many times the textures repeat in u and v."},
    {FIELD(SceneMaterial, texture_offset, FIELD_VEC2), .fallback = "[0, 0]", RANGE(-1e6, 1e6),
     .help = "Added to u and v after `texture_repeat`: it scrolls a texture, or picks a cell of a sheet."},
    {FIELD(SceneMaterial, texture_filter, FIELD_ENUM), .fallback = "\"linear\"", .names = filter_names,
     .help = "`nearest` keeps texels square."},
    {FIELD(SceneMaterial, metallic, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "1 for a metal, 0 for anything else."},
    {FIELD(SceneMaterial, roughness, FIELD_NUMBER), .fallback = "0.5", RANGE(0, 1),
     .only_for = VARIANT(MATERIAL_STANDARD) | VARIANT(MATERIAL_SHADOW_CATCHER),
     .help =
         "0 is a mirror, and 1 is matte. For a shadow catcher it blurs the reflection, and defaults to 0."},
    {FIELD(SceneMaterial, reflectivity, FIELD_NUMBER), .fallback = "0", RANGE(0, 1),
     .only_for = VARIANT(MATERIAL_SHADOW_CATCHER),
     .help = "How strongly a shadow catcher shows the objects' mirror image."},
    {TEXTURE("metallic_roughness_texture", SLOT_METALLIC_ROUGHNESS), STANDARD_ONLY,
     .help = "Its green multiplies `roughness` and its blue `metallic`."},
    {FIELD(SceneMaterial, emissive, FIELD_COLOR), .fallback = "\"#000000\"", STANDARD_ONLY,
     .help = "Light that the surface gives off. It lights other surfaces only when `lighting` is `traced`."},
    {FIELD(SceneMaterial, emissive_intensity, FIELD_NUMBER), .fallback = "1", INTENSITY, STANDARD_ONLY,
     .help = "Multiplies `emissive`."},
    {TEXTURE("emissive_texture", SLOT_EMISSIVE), STANDARD_ONLY,
     .help = "A picture that multiplies `emissive`."},
    {TEXTURE("normal_texture", SLOT_NORMAL), STANDARD_ONLY,
     .help = "A tangent-space normal map, with green up."},
    {FIELD(SceneMaterial, normal_scale, FIELD_NUMBER), .fallback = "1", RANGE(-100, 100), STANDARD_ONLY,
     .help = "The strength of the normal map."},
    {TEXTURE("occlusion_texture", SLOT_OCCLUSION), STANDARD_ONLY,
     .help = "Its red multiplies ambient and environment light."},
    {FIELD(SceneMaterial, occlusion_strength, FIELD_NUMBER), .fallback = "1", RANGE(0, 1), STANDARD_ONLY,
     .help = "The strength of the occlusion map."},
    {FIELD(SceneMaterial, ior, FIELD_NUMBER), .fallback = "1.5", RANGE(1, 100), STANDARD_ONLY,
     .help = "The index of refraction, which also sets how much a surface that is not metal reflects."},
    {FIELD(SceneMaterial, specular, FIELD_NUMBER), .fallback = "1", RANGE(0, 1), STANDARD_ONLY,
     .help = "Multiplies the reflections of a surface that is not metal."},
    {FIELD(SceneMaterial, specular_color, FIELD_COLOR), .fallback = "\"#ffffff\"", STANDARD_ONLY,
     .help = "Tints them."},
    {FIELD(SceneMaterial, clearcoat, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "How much clear varnish lies over the surface."},
    {FIELD(SceneMaterial, clearcoat_roughness, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "The roughness of that varnish."},
    {FIELD(SceneMaterial, clearcoat_normal_scale, FIELD_NUMBER), .fallback = "1", RANGE(-100, 100),
     STANDARD_ONLY, .help = "The strength of its normal map."},
    {FIELD(SceneMaterial, sheen_color, FIELD_COLOR), .fallback = "\"#000000\"", STANDARD_ONLY,
     .help =
         "The light that the fibres of cloth catch at its edges. Velvet takes most of its look from this."},
    {FIELD(SceneMaterial, sheen_roughness, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "How far the sheen spreads from the edges."},
    {FIELD(SceneMaterial, transmission, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "1 for glass: the share of the light that goes through, tinted by `color` and blurred by "
             "`roughness`."},
    {FIELD(SceneMaterial, thickness, FIELD_NUMBER), .fallback = "0", RANGE(0, WORLD_EXTENT), .unit = "metres",
     STANDARD_ONLY,
     .help = "Of glass, before the object's scale. With 0 it is a thin wall, which bends no light."},
    {FIELD(SceneMaterial, attenuation_color, FIELD_COLOR), .fallback = "\"#ffffff\"", STANDARD_ONLY,
     .help = "What is left of white light after `attenuation_distance` inside thick glass."},
    {FIELD(SceneMaterial, attenuation_distance, FIELD_NUMBER), .fallback = "1", ABOVE(0, WORLD_EXTENT),
     .unit = "metres", STANDARD_ONLY, .help = "See `attenuation_color`."},
    {FIELD(SceneMaterial, iridescence, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "How much of a thin, rainbow-coloured film lies on the surface."},
    {FIELD(SceneMaterial, iridescence_ior, FIELD_NUMBER), .fallback = "1.3", RANGE(1, 100), STANDARD_ONLY,
     .help = "The index of refraction of that film."},
    {FIELD(SceneMaterial, iridescence_thickness_min, FIELD_NUMBER), .fallback = "100", RANGE(0, 1e5),
     .unit = "nanometres", STANDARD_ONLY, .help = "Its thickness where the texture is 0."},
    {FIELD(SceneMaterial, iridescence_thickness_max, FIELD_NUMBER), .fallback = "400", RANGE(0, 1e5),
     .unit = "nanometres", STANDARD_ONLY, .help = "Its thickness where the texture is 1, or without one."},
    {FIELD(SceneMaterial, anisotropy, FIELD_NUMBER), .fallback = "0", RANGE(0, 1), STANDARD_ONLY,
     .help = "How far reflections stretch along the texture's u, as on brushed metal."},
    {FIELD(SceneMaterial, anisotropy_rotation, FIELD_NUMBER), .fallback = "0", ANY_ANGLE, STANDARD_ONLY,
     .help = "Turns that direction anticlockwise."},
    {TEXTURE("specular_texture", SLOT_SPECULAR), STANDARD_ONLY, .help = "Its alpha multiplies `specular`."},
    {TEXTURE("specular_color_texture", SLOT_SPECULAR_COLOR), STANDARD_ONLY,
     .help = "It multiplies `specular_color`."},
    {TEXTURE("clearcoat_texture", SLOT_CLEARCOAT), STANDARD_ONLY, .help = "Its red multiplies `clearcoat`."},
    {TEXTURE("clearcoat_roughness_texture", SLOT_CLEARCOAT_ROUGHNESS), STANDARD_ONLY,
     .help = "Its green multiplies `clearcoat_roughness`."},
    {TEXTURE("clearcoat_normal_texture", SLOT_CLEARCOAT_NORMAL), STANDARD_ONLY,
     .help = "A normal map for the clear coat alone."},
    {TEXTURE("sheen_color_texture", SLOT_SHEEN_COLOR), STANDARD_ONLY, .help = "It multiplies `sheen_color`."},
    {TEXTURE("sheen_roughness_texture", SLOT_SHEEN_ROUGHNESS), STANDARD_ONLY,
     .help = "Its alpha multiplies `sheen_roughness`."},
    {TEXTURE("transmission_texture", SLOT_TRANSMISSION), STANDARD_ONLY,
     .help = "Its red multiplies `transmission`."},
    {TEXTURE("thickness_texture", SLOT_THICKNESS), STANDARD_ONLY,
     .help = "Its green multiplies `thickness`."},
    {TEXTURE("iridescence_texture", SLOT_IRIDESCENCE), STANDARD_ONLY,
     .help = "Its red multiplies `iridescence`."},
    {TEXTURE("iridescence_thickness_texture", SLOT_IRIDESCENCE_THICKNESS), STANDARD_ONLY,
     .help = "Its green goes from the least thickness to the greatest."},
    {TEXTURE("anisotropy_texture", SLOT_ANISOTROPY), STANDARD_ONLY,
     .help = "Its red and green give the direction, and its blue multiplies `anisotropy`."},
    {FIELD(SceneMaterial, double_sided, FIELD_BOOL), .fallback = "false", .help = "Draws back faces too."},
    {FIELD(SceneMaterial, alpha_mode, FIELD_ENUM), .names = alpha_mode_names,
     .help = "By default `blend` if the colour's alpha or the opacity is below 1, else `mask` if the texture "
             "has alpha, else `opaque`. A model's materials keep their own."},
    {FIELD(SceneMaterial, alpha_cutoff, FIELD_NUMBER), .fallback = "0.5", RANGE(0, 1),
     .help = "A `mask` cuts away where alpha is below this."},
    {FIELD(SceneMaterial, queue, FIELD_INT), RANGE(0, 10000),
     .help = "Lower queues draw first, and those above 2500 back to front. By default 1990 for occluders, "
             "2450 for masks and shadow catchers, 3000 when blended, and else 2000."},
    {FIELD(SceneMaterial, depth_test, FIELD_BOOL), .fallback = "true",
     .help = "Without it, the surface covers whatever was drawn before."},
    {FIELD(SceneMaterial, depth_write, FIELD_BOOL),
     .help = "Whether it hides what is drawn later behind it. By default it does unless it is blended."},
    {FIELD(SceneMaterial, color_write, FIELD_BOOL), .fallback = "true",
     .help = "Without it, the surface changes only depth and stencil."},
    {FIELD(SceneMaterial, blend, FIELD_ENUM), .fallback = "\"normal\"", .names = blend_names,
     .help = "How its colour combines with what is behind it."},
    {FIELD(SceneMaterial, stencil, FIELD_OBJECT), .table = &stencil_table,
     .help = "For portals and cut-outs."},
    {FIELD(SceneMaterial, dissolve, FIELD_OBJECT), .table = &dissolve_table,
     .help = "For teleports and burning away."},
    {FIELD(SceneMaterial, shader, FIELD_OBJECT), .table = &shader_table,
     .help = "For waves, toon shading and patterns."},
};

static void check_material(const void *object, Problem *problem)
{
    const SceneMaterial *material = object;
    bool has_mode = GIVEN(material, alpha_mode);
    if (has_mode && material->alpha_mode != ALPHA_MASK)
        WARN_IF_GIVEN(material, alpha_cutoff, "unless \"alpha_mode\" is \"mask\"");
    if (material->type == MATERIAL_OCCLUDER || material->type == MATERIAL_SHADOW_CATCHER)
        WARN_IF_GIVEN(material, blend, "on an occluder or a shadow catcher");
    if (material->type == MATERIAL_OCCLUDER)
        WARN_IF_GIVEN(material, color, "on an occluder");
    if (material->type == MATERIAL_SHADOW_CATCHER && !GIVEN(material, reflectivity))
        WARN_IF_GIVEN(material, roughness, "on a shadow catcher without \"reflectivity\"");
    if (material->type == MATERIAL_OCCLUDER && !has_mode)
        WARN_IF_GIVEN(material, opacity, "on an occluder");
    if (material->type != MATERIAL_SHADOW_CATCHER && has_mode && material->alpha_mode == ALPHA_OPAQUE)
        WARN_IF_GIVEN(material, opacity, "when \"alpha_mode\" is \"opaque\"");
}

// Each of these keys does nothing without the one beside it, on a material that starts from no model's.
static void warn_of_idle_layers(const SceneMaterial *material, Problem *problem)
{
#define NEEDS(member, other)                                                    \
    {                                                                           \
        offsetof(SceneMaterial, member), offsetof(SceneMaterial, other), #other \
    }
    static const struct {
        size_t offset, needed_offset;
        const char *needed;
    } needs[] = {
        NEEDS(clearcoat_roughness, clearcoat),
        NEEDS(clearcoat_normal_scale, clearcoat),
        NEEDS(textures[SLOT_CLEARCOAT], clearcoat),
        NEEDS(textures[SLOT_CLEARCOAT_ROUGHNESS], clearcoat),
        NEEDS(textures[SLOT_CLEARCOAT_NORMAL], clearcoat),
        NEEDS(sheen_roughness, sheen_color),
        NEEDS(textures[SLOT_SHEEN_COLOR], sheen_color),
        NEEDS(textures[SLOT_SHEEN_ROUGHNESS], sheen_color),
        NEEDS(textures[SLOT_TRANSMISSION], transmission),
        NEEDS(thickness, transmission),
        NEEDS(textures[SLOT_THICKNESS], thickness),
        NEEDS(attenuation_color, thickness),
        NEEDS(attenuation_distance, attenuation_color),
        NEEDS(iridescence_ior, iridescence),
        NEEDS(iridescence_thickness_min, iridescence),
        NEEDS(iridescence_thickness_max, iridescence),
        NEEDS(textures[SLOT_IRIDESCENCE], iridescence),
        NEEDS(textures[SLOT_IRIDESCENCE_THICKNESS], iridescence),
        NEEDS(anisotropy_rotation, anisotropy),
        NEEDS(textures[SLOT_ANISOTROPY], anisotropy),
    };
#undef NEEDS
    for (size_t i = 0; material->origin.given && i < COUNT_OF(needs); i++) {
        if (!origin_has(&material->origin, needs[i].offset) ||
            origin_has(&material->origin, needs[i].needed_offset))
            continue;
        const Field *field = material_fields;
        while (field->offset != needs[i].offset)
            field++;
        place_warn((Place){.problem = problem, .subject = material->origin.pointer},
                   "\"%s\" has no effect without \"%s\"", field->key, needs[i].needed);
    }
}

void material_warn_of_idle_keys(const SceneMaterial *material, Problem *problem)
{
    warn_of_idle_layers(material, problem);
    bool has_texture = false;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        has_texture |= material->textures[slot].reference != NULL;
    if (!has_texture) {
        WARN_IF_GIVEN(material, texture_repeat, "without a texture");
        WARN_IF_GIVEN(material, texture_offset, "without a texture");
        WARN_IF_GIVEN(material, texture_filter, "without a texture");
    }
    if (!GIVEN(material, textures[SLOT_BASE_COLOR]) && !GIVEN(material, alpha_mode))
        WARN_IF_GIVEN(material, alpha_cutoff, "unless \"alpha_mode\" is \"mask\"");
    if (!GIVEN(material, textures[SLOT_NORMAL]))
        WARN_IF_GIVEN(material, normal_scale, "without \"normal_texture\"");
    if (!GIVEN(material, textures[SLOT_OCCLUSION]))
        WARN_IF_GIVEN(material, occlusion_strength, "without \"occlusion_texture\"");
    if (!GIVEN(material, emissive) && !GIVEN(material, textures[SLOT_EMISSIVE]))
        WARN_IF_GIVEN(material, emissive_intensity, "without \"emissive\" or \"emissive_texture\"");
}

const FieldTable material_table = {
    .name = "material",
    .help = "How a surface is drawn. On a model, only the keys that are given replace the model's own.",
    FIELDS(SceneMaterial, material_fields),
    .variant_key = "type",
    .check = check_material,
};
