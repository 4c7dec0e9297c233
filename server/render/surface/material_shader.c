#include "render/surface/material_shader.h"

#include <stdio.h>
#include <string.h>

#include <cglm/struct.h>

#include "gpu/program.h"
#include "render/surface/refraction.h"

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

static bool uses_slot(const Surface *surface, TextureSlot slot, MaterialPart part)
{
    bool decides_coverage = slot == SLOT_BASE_COLOR && surface->material.alpha_mode != ALPHA_OPAQUE;
    return surface->textures[slot] && (part == MATERIAL_WHOLE || decides_coverage);
}

static bool has_uv_transform(const TextureUse *use)
{
    return use->uv_x.x != 1 || use->uv_x.y != 0 || use->uv_y.x != 0 || use->uv_y.y != 1 ||
           use->uv_offset.x != 0 || use->uv_offset.y != 0;
}

// Slots that read the same texel, as occlusion and roughness often do, share one lookup.
static TextureSlot first_alike(const Surface *surface, TextureSlot slot)
{
    const TextureUse *uses = surface->material.textures, *use = &uses[slot];
    for (TextureSlot other = 0; other < slot; other++) {
        const TextureUse *earlier = &uses[other];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only a lookup
        bool same_sampler = memcmp(&earlier->sampler, &use->sampler, sizeof use->sampler) == 0;
        if (surface->textures[other] == surface->textures[slot] && same_sampler &&
            earlier->uv_set == use->uv_set && glms_vec2_eqv(earlier->uv_x, use->uv_x) &&
            glms_vec2_eqv(earlier->uv_y, use->uv_y) && glms_vec2_eqv(earlier->uv_offset, use->uv_offset))
            return other;
    }
    return slot;
}

static void append_slot(const Surface *surface, TextureSlot slot, Buffer *defines)
{
    const TextureUse *use = &surface->material.textures[slot];
    const char *name = SLOT_NAMES[slot];
    TextureSlot source = first_alike(surface, slot);
    buffer_printf(defines, "#define HAS_UV%d\n", use->uv_set);
    if (source == slot)
        buffer_printf(defines, "uniform sampler2D u_map%d;\nuniform mat3x2 u_map%d_uv;\n", slot, slot);
    if (has_uv_transform(use))
        buffer_printf(defines, "#define %s_UV (u_map%d_uv * vec3(v_uv%d, 1.0))\n", name, source, use->uv_set);
    else
        buffer_printf(defines, "#define %s_UV v_uv%d\n", name, use->uv_set);
    buffer_printf(defines, "#define %s_TEXEL texture(u_map%d, %s_UV)\n", name, source, name);
}

// Whether the part that is not metal reflects anything but the usual 4%.
static bool has_own_specular(const Surface *surface)
{
    const Material *material = &surface->material;
    return material->ior != MATERIAL_DEFAULTS.ior || material->specular != 1 ||
           !glms_vec3_eq(material->specular_color, 1) || surface->textures[SLOT_SPECULAR] ||
           surface->textures[SLOT_SPECULAR_COLOR];
}

void material_append_defines(const Item *item, MaterialPart part, Buffer *defines)
{
    const Surface *surface = item->surface;
    const Material *material = &surface->material;
    const Mesh *mesh = item->geometry->mesh;
    bool is_whole = part == MATERIAL_WHOLE, has_area = mesh->topology == TOPOLOGY_TRIANGLES;
    bool is_lit = is_whole && surface_is_lit(surface) && (has_area || mesh->normals);
    bool is_standard = is_lit && surface->type == MATERIAL_STANDARD,
         is_glass = is_lit && surface_is_glass(surface);
    bool is_brushed = is_standard && has_area && material->anisotropy > 0 && (mesh->tangents || mesh->uvs[0]);
    bool needs_frame =
        surface->textures[SLOT_NORMAL] || surface->textures[SLOT_CLEARCOAT_NORMAL] || is_brushed;
    const struct {
        const char *name;
        bool is_on;
    } switches[] = {
        {"POINTS", mesh->topology == TOPOLOGY_POINTS},
        {"HAS_AREA", has_area},
        {"HAS_NORMALS", mesh->normals},
        {"HAS_TANGENTS", is_lit && mesh->normals && mesh->tangents && needs_frame},
        {"HAS_UV0", is_brushed},
        {"HAS_COLORS", mesh->colors && (is_whole || material->alpha_mode != ALPHA_OPAQUE)},
        {"DOUBLE_SIDED", material->double_sided},
        {"ALPHA_MASK", material->alpha_mode == ALPHA_MASK},
        {"ALPHA_BLEND", material->alpha_mode == ALPHA_BLEND},
        {"DISSOLVE", surface->dissolve},
        {"DISSOLVE_SWEEP", surface->dissolve && GIVEN(surface->dissolve, direction)},
        {"LIT", is_lit},
        {"STANDARD", is_standard},
        {"SPECULAR", is_standard && has_own_specular(surface)},
        {"SPECULAR_GLOSSINESS", is_standard && material->specular_glossiness},
        {"CLEARCOAT", is_standard && material->clearcoat > 0},
        {"SHEEN", is_standard && glms_vec3_max(material->sheen_color) > 0},
        {"IRIDESCENCE", is_standard && material->iridescence > 0},
        {"ANISOTROPY", is_brushed},
        {"TRANSMISSION", is_glass},
        {"VOLUME", is_glass && material->thickness > 0},
        {"FROSTED", is_glass && surface_is_frosted(surface)},
        {"EMISSIVE", is_lit && glms_vec3_max(material->emissive) > 0},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (switches[i].is_on)
            buffer_printf(defines, "#define %s\n", switches[i].name);
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        if (uses_slot(surface, slot, part))
            append_slot(surface, slot, defines);
}

static void set_slot_uniforms(Gpu *gpu, const Surface *surface, TextureSlot slot)
{
    const TextureUse *use = &surface->material.textures[slot];
    char name[32];
    snprintf(name, sizeof name, "u_map%d", slot);
    uniform_texture(gpu, name, surface->textures[slot]->name, use->sampler);
    snprintf(name, sizeof name, "u_map%d_uv", slot);
    const vec2s columns[] = {use->uv_x, use->uv_y, use->uv_offset};
    glUniformMatrix3x2fv(uniform_location(name), 1, GL_FALSE, (const float *)columns);
}

static void set_dissolve_uniforms(const Frame *frame, const Item *item)
{
    const SceneDissolve *dissolve = item->surface->dissolve;
    vec3s eye = frame->view.position;
    mat4s to_noise = glms_translate(item->dissolve->world_to_noise, eye);
    vec4s sweep = item->dissolve->sweep;
    sweep.w += glms_vec3_dot(glms_vec3(sweep), eye);
    uniform_mat4("u_dissolve_space", &to_noise);
    uniform_vec4("u_dissolve_sweep", sweep);
    uniform_float("u_dissolve_amount", dissolve->amount);
    uniform_float("u_dissolve_edge", dissolve->edge_width);
    uniform_int("u_dissolve_seed", dissolve->seed);
    uniform_vec3("u_dissolve_glow", glms_vec3_scale(glms_vec3(color_premultiplied(dissolve->edge_color)),
                                                    dissolve->edge_intensity));
}

// Each is the uniform u_MEMBER.
static void set_factors(const Material *material)
{
#define FACTOR(member)                                                                     \
    {                                                                                      \
        "u_" #member, offsetof(Material, member), sizeof material->member == sizeof(vec3s) \
    }
    static const struct {
        const char *name;
        size_t offset;
        bool is_color;
    } factors[] = {
        FACTOR(metallic),
        FACTOR(roughness),
        FACTOR(normal_scale),
        FACTOR(occlusion_strength),
        FACTOR(emissive),
        FACTOR(ior),
        FACTOR(specular),
        FACTOR(specular_color),
        FACTOR(clearcoat),
        FACTOR(clearcoat_roughness),
        FACTOR(clearcoat_normal_scale),
        FACTOR(sheen_color),
        FACTOR(sheen_roughness),
        FACTOR(transmission),
        FACTOR(thickness),
        FACTOR(iridescence),
        FACTOR(iridescence_ior),
        FACTOR(iridescence_thickness_min),
        FACTOR(iridescence_thickness_max),
        FACTOR(anisotropy),
        FACTOR(anisotropy_rotation),
    };
#undef FACTOR
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const float *value = (const float *)((const char *)material + factors[i].offset);
        (factors[i].is_color ? glUniform3fv : glUniform1fv)(uniform_location(factors[i].name), 1, value);
    }
}

// Beer's law: light that has gone the attenuation distance is left with the attenuation colour.
static vec3s absorption(const Material *material)
{
    vec3s stops = {0};
    for (int i = 0; i < 3 && material->attenuation_distance > 0; i++)
        stops.raw[i] = -log2f(MAX(material->attenuation_color.raw[i], 1e-20f)) /
                       MAX(material->attenuation_distance, 1e-9f);
    return stops;
}

void material_set_uniforms(const Frame *frame, const Item *item, MaterialPart part)
{
    const Surface *surface = item->surface;
    const Material *material = &surface->material;
    const View *view = &frame->view;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        if (uses_slot(surface, slot, part))
            set_slot_uniforms(frame->context->gpu, surface, slot);
    if (surface->dissolve)
        set_dissolve_uniforms(frame, item);
    uniform_vec4("u_viewer",
                 view->orthographic ? glms_vec4(glms_vec3_negate(view->forward), 0) : (vec4s){{0, 0, 0, 1}});
    uniform_float("u_alpha_cutoff", material->alpha_cutoff);
    if (part != MATERIAL_WHOLE)
        return;
    set_factors(material);
    if (surface_is_glass(surface)) {
        uniform_vec3("u_absorption", absorption(material));
        refraction_set_uniforms(frame);
    }
}
