#include "render/draw/material_shader.h"

#include <stdio.h>
#include <string.h>

#include <cglm/struct.h>

#include "render/draw/hooks.h"
#include "render/resources/textures.h"

#define SWITCH_NAME(name) #name,
static const char *const SWITCH_NAMES[] = {SWITCHES(SWITCH_NAME)};

// For a slot in use, the shader gets NAME_UV and NAME_TEXEL.
static const char *const SLOT_NAMES[SLOT_COUNT] = {
    [SLOT_BASE_COLOR] = "BASE_COLOR",
    [SLOT_METALLIC_ROUGHNESS] = "METALLIC_ROUGHNESS",
    [SLOT_NORMAL] = "NORMAL",
    [SLOT_OCCLUSION] = "OCCLUSION",
    [SLOT_EMISSIVE] = "EMISSIVE",
    [SLOT_SPECULAR] = "SPECULAR",
    [SLOT_SPECULAR_COLOR] = "SPECULAR_COLOR",
    [SLOT_SPECULAR_GLOSSINESS] = "SPECULAR_GLOSSINESS",
    [SLOT_CLEARCOAT] = "CLEARCOAT",
    [SLOT_CLEARCOAT_ROUGHNESS] = "CLEARCOAT_ROUGHNESS",
    [SLOT_CLEARCOAT_NORMAL] = "CLEARCOAT_NORMAL",
    [SLOT_SHEEN_COLOR] = "SHEEN_COLOR",
    [SLOT_SHEEN_ROUGHNESS] = "SHEEN_ROUGHNESS",
    [SLOT_TRANSMISSION] = "TRANSMISSION",
    [SLOT_THICKNESS] = "THICKNESS",
    [SLOT_IRIDESCENCE] = "IRIDESCENCE",
    [SLOT_IRIDESCENCE_THICKNESS] = "IRIDESCENCE_THICKNESS",
    [SLOT_ANISOTROPY] = "ANISOTROPY",
};

// What a mesh has, as far as shaders care.
typedef struct {
    bool is_points, has_area, has_normals, has_tangents, has_colors, has_uvs;
    uint8_t padding[2];
} MeshArrays;

static bool has_uv_transform(const TextureUse *use)
{
    return use->uv_x.x != 1 || use->uv_x.y != 0 || use->uv_y.x != 0 || use->uv_y.y != 1 ||
           use->uv_offset.x != 0 || use->uv_offset.y != 0;
}

bool slots_read_alike(const ItemMaterial *a, TextureSlot slot_of_a, const ItemMaterial *b,
                      TextureSlot slot_of_b)
{
    const TextureUse *use = &a->pbr.textures[slot_of_a], *other = &b->pbr.textures[slot_of_b];
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only time
    bool same_sampler = memcmp(&use->sampler, &other->sampler, sizeof use->sampler) == 0;
    return a->bitmaps[slot_of_a] == b->bitmaps[slot_of_b] && same_sampler && use->uv_set == other->uv_set &&
           glms_vec2_eqv(use->uv_x, other->uv_x) && glms_vec2_eqv(use->uv_y, other->uv_y) &&
           glms_vec2_eqv(use->uv_offset, other->uv_offset);
}

// Slots that read the same texel, as occlusion and roughness often do, share one lookup.
static TextureSlot first_alike(const ItemMaterial *material, TextureSlot slot)
{
    TextureSlot first = 0;
    while (first < slot && !slots_read_alike(material, first, material, slot))
        first++;
    return first;
}

static bool has_surface_hook(const ItemMaterial *material)
{
    return material->hooks && material->hooks->code->changes_surface && !material->is_catcher;
}

static bool has_texel_cutouts(const ItemMaterial *material)
{
    const Bitmap *base = material->bitmaps[SLOT_BASE_COLOR];
    return material->pbr.alpha_mode == ALPHA_MASK && base && base->has_alpha && !has_surface_hook(material);
}

static uint32_t switches_of(const ItemMaterial *material, MeshArrays mesh, bool is_whole)
{
    const Material *pbr = &material->pbr;
    bool is_lit = is_whole && material->is_lit && (mesh.has_area || mesh.has_normals);
    unsigned layers = is_lit ? material->layers : 0;
    bool is_brushed = (layers & LAYER_ANISOTROPY) && mesh.has_area && (mesh.has_tangents || mesh.has_uvs);
    bool needs_tangents =
        material->bitmaps[SLOT_NORMAL] || material->bitmaps[SLOT_CLEARCOAT_NORMAL] || is_brushed;
    bool has_light_hook = is_lit && material->hooks && material->hooks->code->changes_light;
    const bool is_on[SWITCH_COUNT] = {
        [SWITCH_SURFACE_HOOK] = has_surface_hook(material),
        [SWITCH_LIGHT_HOOK] = has_light_hook,
        [SWITCH_POINTS] = mesh.is_points,
        [SWITCH_HAS_AREA] = mesh.has_area,
        [SWITCH_HAS_NORMALS] = mesh.has_normals,
        [SWITCH_HAS_TANGENTS] = is_lit && mesh.has_normals && mesh.has_tangents && needs_tangents,
        [SWITCH_HAS_COLORS] = mesh.has_colors && (is_whole || pbr->alpha_mode != ALPHA_OPAQUE),
        [SWITCH_HAS_UV0] = is_brushed || has_surface_hook(material) || has_light_hook,
        [SWITCH_DOUBLE_SIDED] = pbr->double_sided,
        [SWITCH_ALPHA_MASK] = pbr->alpha_mode == ALPHA_MASK,
        [SWITCH_ALPHA_BLEND] = pbr->alpha_mode == ALPHA_BLEND,
        [SWITCH_TEXEL_CUTOUTS] = has_texel_cutouts(material),
        [SWITCH_SQUARE_TEXELS] =
            has_texel_cutouts(material) && pbr->textures[SLOT_BASE_COLOR].sampler.magnify_nearest,
        [SWITCH_DISSOLVE] = material->has_dissolve,
        [SWITCH_DISSOLVE_SWEEP] = material->dissolve_sweeps,
        [SWITCH_LIT] = is_lit,
        [SWITCH_STANDARD] = is_lit && material->type == MATERIAL_STANDARD,
        [SWITCH_EMISSIVE] = layers & LAYER_EMISSION,
        [SWITCH_SPECULAR] = layers & LAYER_OWN_SPECULAR,
        [SWITCH_SPECULAR_GLOSSINESS] =
            is_lit && material->type == MATERIAL_STANDARD && pbr->specular_glossiness,
        [SWITCH_CLEARCOAT] = layers & LAYER_CLEARCOAT,
        [SWITCH_SHEEN] = layers & LAYER_SHEEN,
        [SWITCH_IRIDESCENCE] = layers & LAYER_IRIDESCENCE,
        [SWITCH_ANISOTROPY] = is_brushed,
        [SWITCH_TRANSMISSION] = layers & LAYER_TRANSMISSION,
        [SWITCH_VOLUME] = layers & LAYER_VOLUME,
        [SWITCH_FROSTED] = layers & LAYER_FROST,
    };
    uint32_t switches = 0;
    for (int i = 0; i < SWITCH_COUNT; i++)
        switches |= (uint32_t)is_on[i] << i;
    return switches;
}

static MaterialKey key_of(const ItemMaterial *material, MeshArrays mesh, bool is_whole)
{
    is_whole = is_whole || has_surface_hook(material); // which may make its outline depend on anything
    MaterialKey key = {.switches = switches_of(material, mesh, is_whole)};
    if (key.switches & (SWITCH_BIT(SURFACE_HOOK) | SWITCH_BIT(LIGHT_HOOK)))
        key.hooks = material->hooks->code;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        bool shapes_outline = slot == SLOT_BASE_COLOR && material->pbr.alpha_mode != ALPHA_OPAQUE;
        if (!material->bitmaps[slot] || !(is_whole || shapes_outline))
            continue;
        const TextureUse *use = &material->pbr.textures[slot];
        key.slots[slot].source = (uint8_t)(1 + first_alike(material, slot));
        key.slots[slot].uv_set = (uint8_t)use->uv_set;
        key.slots[slot].is_transformed = has_uv_transform(use) || (material->layers & LAYER_UV_TRANSFORM);
    }
    return key;
}

void material_key_smooth_cutouts(MaterialKey *key)
{
    if (key->switches & SWITCH_BIT(ALPHA_MASK))
        key->switches |= SWITCH_BIT(SMOOTH_CUTOUTS);
}

void material_key_write(const MaterialKey *key, Buffer *defines)
{
    for (int i = 0; i < SWITCH_COUNT; i++)
        if (key->switches >> i & 1)
            buffer_printf(defines, "#define %s\n", SWITCH_NAMES[i]);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        int source = key->slots[slot].source - 1, set = key->slots[slot].uv_set;
        const char *name = SLOT_NAMES[slot];
        if (source < 0)
            continue;
        buffer_printf(defines, "#define HAS_UV%d\n", set);
        if (source == slot)
            buffer_printf(defines, "uniform sampler2D u_map%d;\nuniform mat3x2 u_map%d_uv;\n", slot, slot);
        if (key->slots[slot].is_transformed)
            buffer_printf(defines,
                          "#define %s_UV (u_map%d_uv * vec3(point.uvs[%d], 1.0) + point.uv_offset)\n", name,
                          source, set);
        else
            buffer_printf(defines, "#define %s_UV point.uvs[%d]\n", name, set);
        buffer_printf(defines, "#define %s_TEXEL texture(u_map%d, %s_UV)\n", name, source, name);
    }
}

static void add_slot(const ItemMaterial *material, TextureSlot slot, Uniforms *uniforms)
{
    const TextureUse *use = &material->pbr.textures[slot];
    const vec2s columns[] = {use->uv_x, use->uv_y, use->uv_offset};
    char name[32];
    snprintf(name, sizeof name, "u_map%d", slot);
    uniform_bitmap(uniforms, name, material->bitmaps[slot], use->sampler);
    snprintf(name, sizeof name, "u_map%d_uv", slot);
    uniform_numbers(uniforms, name, (const float *)columns, 2 * COUNT_OF(columns));
}

// Beer's law: light that has gone the attenuation distance is left with the attenuation colour.
static vec3s absorption(const Material *pbr)
{
    vec3s stops = {0};
    for (int i = 0; i < 3 && pbr->attenuation_distance > 0; i++)
        stops.raw[i] =
            -log2f(MAX(pbr->attenuation_color.raw[i], 1e-20f)) / MAX(pbr->attenuation_distance, 1e-9f);
    return stops;
}

// Each is the uniform u_MEMBER, for a program that has the switch.
static void add_factors(const Material *pbr, uint32_t switches, Uniforms *uniforms)
{
#define FACTOR(member, name)                                                        \
    {                                                                               \
        "u_" #member, offsetof(Material, member), sizeof pbr->member, SWITCH_##name \
    }
    static const struct {
        const char *name;
        size_t offset, size;
        Switch used_with;
    } factors[] = {
        FACTOR(alpha_cutoff, ALPHA_MASK),
        FACTOR(normal_scale, LIT),
        FACTOR(occlusion_strength, LIT),
        FACTOR(metallic, LIT),
        FACTOR(roughness, LIT),
        FACTOR(emissive, EMISSIVE),
        FACTOR(ior, STANDARD),
        FACTOR(specular, SPECULAR),
        FACTOR(specular_color, STANDARD),
        FACTOR(clearcoat, CLEARCOAT),
        FACTOR(clearcoat_roughness, CLEARCOAT),
        FACTOR(clearcoat_normal_scale, CLEARCOAT),
        FACTOR(sheen_color, SHEEN),
        FACTOR(sheen_roughness, SHEEN),
        FACTOR(transmission, TRANSMISSION),
        FACTOR(thickness, VOLUME),
        FACTOR(iridescence, IRIDESCENCE),
        FACTOR(iridescence_ior, IRIDESCENCE),
        FACTOR(iridescence_thickness_min, IRIDESCENCE),
        FACTOR(iridescence_thickness_max, IRIDESCENCE),
        FACTOR(anisotropy, ANISOTROPY),
        FACTOR(anisotropy_rotation, ANISOTROPY),
    };
#undef FACTOR
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (switches >> factors[i].used_with & 1)
            uniform_numbers(uniforms, factors[i].name, (const float *)((const char *)pbr + factors[i].offset),
                            factors[i].size / sizeof(float));
    if (switches & SWITCH_BIT(VOLUME))
        uniform_vec3(uniforms, "u_absorption", absorption(pbr));
}

static void add_dissolve(const SceneDissolve *dissolve, Uniforms *uniforms)
{
    uniform_float(uniforms, "u_dissolve_amount", dissolve->amount);
    uniform_float(uniforms, "u_dissolve_edge", dissolve->edge_width);
    uniform_int(uniforms, "u_dissolve_seed", dissolve->seed);
    uniform_vec3(
        uniforms, "u_dissolve_glow",
        glms_vec3_scale(glms_vec3(color_premultiplied(dissolve->edge_color)), dissolve->edge_intensity));
}

const MaterialShader *material_shader_of(Gpu *gpu, FrameContext *context, const Item *item,
                                         bool is_multisampled)
{
    typedef struct {
        struct {
            const ItemMaterial *material;
            MeshArrays mesh;
        } key;
        MaterialShader shader;
    } MaterialOnMesh;
    const ItemMaterial *material = item->material;
    const Mesh *mesh = item->geometry->mesh;
    MeshArrays arrays = {.is_points = mesh->topology == TOPOLOGY_POINTS,
                         .has_area = mesh->topology == TOPOLOGY_TRIANGLES,
                         .has_normals = mesh->normals,
                         .has_tangents = mesh->tangents,
                         .has_colors = mesh->colors,
                         .has_uvs = mesh->uvs[0]};
    MaterialOnMesh wanted = {.key = {material, arrays}};
    MaterialShader *shader = &INTERN(context->values, MaterialOnMesh, &wanted.key)->shader;
    if (shader->uniforms.arena)
        return shader;

    *shader = (MaterialShader){
        key_of(material, arrays, true), key_of(material, arrays, false), {.arena = context->arena}};
    add_factors(&material->pbr, shader->whole.switches, &shader->uniforms);
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        if (material->bitmaps[slot])
            add_slot(material, slot, &shader->uniforms);
    if (shader->whole.hooks && hooks_check(gpu, material->hooks))
        hooks_add_uniforms(material->hooks, &shader->uniforms);
    if (material->has_dissolve)
        add_dissolve(&material->dissolve, &shader->uniforms);
    if (is_multisampled && has_texel_cutouts(material)) {
        Sampler sampler = material->pbr.textures[SLOT_BASE_COLOR].sampler;
        uniform_texture(
            &shader->uniforms, "u_cutout_share",
            texture_of_cutout_share(gpu, context, material->bitmaps[SLOT_BASE_COLOR], material->texel_cutoff),
            (Sampler){.wrap_u = sampler.wrap_u, .wrap_v = sampler.wrap_v});
    }
    return shader;
}

void item_add_uniforms(const Item *item, vec3s eye, Uniforms *uniforms)
{
    if (!item->dissolve)
        return;
    mat4s to_noise = glms_translate(item->dissolve->world_to_noise, eye);
    vec4s sweep = item->dissolve->sweep;
    sweep.w += glms_vec3_dot(glms_vec3(sweep), eye);
    uniform_mat4(uniforms, "u_dissolve_space", &to_noise);
    uniform_vec4(uniforms, "u_dissolve_sweep", sweep);
}
