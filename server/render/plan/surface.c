#include "render/plan/surface.h"

#include <string.h>

#include <cglm/struct/vec3.h>

enum { QUEUE_OCCLUDER = 1990, QUEUE_OPAQUE = 2000, QUEUE_CUTOUT = 2450, QUEUE_BLENDED = 3000 };

static const struct {
    TextureSlot slot;
    size_t offset;
} SCENE_SLOTS[] = {
    {SLOT_BASE_COLOR, offsetof(SceneMaterial, texture)},
    {SLOT_METALLIC_ROUGHNESS, offsetof(SceneMaterial, metallic_roughness_texture)},
    {SLOT_NORMAL, offsetof(SceneMaterial, normal_texture)},
    {SLOT_OCCLUSION, offsetof(SceneMaterial, occlusion_texture)},
    {SLOT_EMISSIVE, offsetof(SceneMaterial, emissive_texture)},
};

// The last layer that gives the member, or NULL.
#define GIVER(source, member) layer_giving(source, offsetof(SceneMaterial, member))
#define CHOSEN(source, member, fallback) (GIVER(source, member) ? GIVER(source, member)->member : (fallback))

static const SceneMaterial *layer_giving(const SurfaceSource *source, size_t offset)
{
    for (size_t i = COUNT_OF(source->layers); i-- > 0;)
        if (source->layers[i] && origin_has(&source->layers[i]->origin, offset))
            return source->layers[i];
    return NULL;
}

static const AssetRef *scene_texture(const SurfaceSource *source, TextureSlot slot)
{
    for (size_t i = 0; i < COUNT_OF(SCENE_SLOTS); i++) {
        const SceneMaterial *layer =
            SCENE_SLOTS[i].slot == slot ? layer_giving(source, SCENE_SLOTS[i].offset) : NULL;
        if (layer)
            return (const AssetRef *)((const char *)layer + SCENE_SLOTS[i].offset);
    }
    return NULL;
}

static Material starting_material(const SurfaceSource *source)
{
    if (source->model && source->model_material >= 0)
        return source->model->model->materials.items[source->model_material];
    Material material = MATERIAL_DEFAULTS;
    if (!source->model) {
        // As in glTF, a factor of 1 leaves a texture's values as they are.
        bool has_texture = GIVER(source, metallic_roughness_texture);
        material.metallic = has_texture ? 1 : 0;
        material.roughness = has_texture ? 1 : 0.5f;
    }
    return material;
}

static void override_factors(const SurfaceSource *source, Surface *surface)
{
    Material *material = &surface->material;
    if (GIVER(source, color))
        material->base_color = color_linear(GIVER(source, color)->color);
    if (surface->type == MATERIAL_SHADOW_CATCHER)
        material->base_color.w = CHOSEN(source, opacity, 0.5f);
    else if (GIVER(source, opacity))
        material->base_color.w =
            GIVER(source, opacity)->opacity * (GIVER(source, color) ? material->base_color.w : 1);
    if (GIVER(source, emissive))
        material->emissive = glms_vec3(color_linear(GIVER(source, emissive)->emissive));
    else if (GIVER(source, emissive_texture))
        material->emissive = glms_vec3_one();
    material->emissive = glms_vec3_scale(material->emissive, CHOSEN(source, emissive_intensity, 1));
    if (material->specular_glossiness && GIVER(source, metallic)) {
        material->specular_glossiness = material->textures[SLOT_SPECULAR_GLOSSINESS].present = false;
        material->specular_color = glms_vec3_one();
    }
    material->metallic = CHOSEN(source, metallic, material->metallic);
    material->roughness = CHOSEN(source, roughness, material->roughness);
    material->normal_scale = CHOSEN(source, normal_scale, material->normal_scale);
    material->occlusion_strength = CHOSEN(source, occlusion_strength, material->occlusion_strength);
    material->double_sided = CHOSEN(source, double_sided, material->double_sided);
    material->alpha_cutoff = CHOSEN(source, alpha_cutoff, material->alpha_cutoff);
}

static bool type_uses_slot(MaterialType type, TextureSlot slot)
{
    if (type == MATERIAL_LAMBERT)
        return slot == SLOT_BASE_COLOR || slot == SLOT_NORMAL || slot == SLOT_OCCLUSION ||
               slot == SLOT_EMISSIVE;
    return type == MATERIAL_STANDARD || slot == SLOT_BASE_COLOR;
}

// A texture whose layer is switched off is never decoded.
static bool slot_matters(const Material *material, TextureSlot slot)
{
    switch (slot) {
    case SLOT_EMISSIVE:
        return glms_vec3_max(material->emissive) > 0;
    case SLOT_CLEARCOAT:
    case SLOT_CLEARCOAT_ROUGHNESS:
    case SLOT_CLEARCOAT_NORMAL:
        return material->clearcoat > 0;
    case SLOT_SHEEN_COLOR:
    case SLOT_SHEEN_ROUGHNESS:
        return glms_vec3_max(material->sheen_color) > 0;
    case SLOT_TRANSMISSION:
        return material->transmission > 0;
    case SLOT_THICKNESS:
        return material->transmission > 0 && material->thickness > 0;
    case SLOT_IRIDESCENCE:
    case SLOT_IRIDESCENCE_THICKNESS:
        return material->iridescence > 0;
    case SLOT_ANISOTROPY:
        return material->anisotropy > 0;
    default:
        return true;
    }
}

static TextureKind slot_kind(TextureSlot slot, bool alpha_shows)
{
    if (slot == SLOT_BASE_COLOR)
        return alpha_shows ? TEXTURE_CUTOUT : TEXTURE_COLOR;
    bool is_color = slot == SLOT_EMISSIVE || slot == SLOT_SPECULAR_COLOR ||
                    slot == SLOT_SPECULAR_GLOSSINESS || slot == SLOT_SHEEN_COLOR;
    return is_color ? TEXTURE_COLOR : TEXTURE_DATA;
}

static void override_sampling(const SurfaceSource *source, TextureUse *use)
{
    if (GIVER(source, texture_repeat)) {
        vec2s repeat = GIVER(source, texture_repeat)->texture_repeat;
        for (int axis = 0; axis < 2; axis++) {
            use->uv_x.raw[axis] *= repeat.x;
            use->uv_y.raw[axis] *= repeat.y;
        }
        use->sampler.wrap_u = repeat.x == 1 ? use->sampler.wrap_u : WRAP_REPEAT;
        use->sampler.wrap_v = repeat.y == 1 ? use->sampler.wrap_v : WRAP_REPEAT;
    }
    if (GIVER(source, texture_filter)) {
        bool is_nearest = GIVER(source, texture_filter)->texture_filter == FILTER_NEAREST;
        use->sampler.magnify_nearest = use->sampler.minify_nearest = is_nearest;
        use->sampler.mipmap = MIPMAP_LINEAR;
    }
}

static bool load_textures(RenderContext *context, const SurfaceSource *source, Surface *surface)
{
    Material *material = &surface->material;
    AlphaMode likely_mode = source->model ? material->alpha_mode : ALPHA_MASK;
    bool alpha_shows = CHOSEN(source, alpha_mode, likely_mode) != ALPHA_OPAQUE, loaded = true;
    ModelTexture of_model[SLOT_COUNT];
    size_t model_count = 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        TextureUse *use = &material->textures[slot];
        const AssetRef *ref = scene_texture(source, slot);
        if (ref && !use->present) {
            // Laid once over a shape, a texture must not wrap, or its far edge would show along the near one.
            TextureWrap wrap = source->is_shape ? WRAP_CLAMP : WRAP_REPEAT;
            *use = (TextureUse){.present = true,
                                .sampler = {.wrap_u = wrap, .wrap_v = wrap},
                                .uv_x = {{1, 0}},
                                .uv_y = {{0, 1}}};
        }
        use->present =
            use->present && type_uses_slot(surface->type, slot) && (ref || slot_matters(material, slot));
        if (!use->present)
            continue;
        TextureKind kind = slot_kind(slot, alpha_shows);
        if (ref) {
            surface->textures[slot] = texture_of_asset(context, *ref, kind);
            loaded = loaded && surface->textures[slot];
        } else {
            of_model[model_count++] = (ModelTexture){use->image, kind, &surface->textures[slot]};
        }
        override_sampling(source, use);
    }
    return (model_count == 0 || textures_of_model(context, source->model, of_model, model_count)) && loaded;
}

static AlphaMode default_alpha_mode(const SurfaceSource *source, const Surface *surface)
{
    bool sets_alpha = GIVER(source, color) || GIVER(source, opacity);
    bool has_color = surface->type != MATERIAL_OCCLUDER && surface->type != MATERIAL_SHADOW_CATCHER;
    if (has_color && (source->is_translucent || (sets_alpha && surface->material.base_color.w < 1)))
        return ALPHA_BLEND;
    if (source->model)
        return has_color || surface->material.alpha_mode == ALPHA_MASK ? surface->material.alpha_mode
                                                                       : ALPHA_OPAQUE;
    const Texture *texture = surface->textures[SLOT_BASE_COLOR];
    return texture && texture->has_alpha ? ALPHA_MASK : ALPHA_OPAQUE;
}

static int default_queue(const Surface *surface)
{
    if (surface->type == MATERIAL_OCCLUDER)
        return QUEUE_OCCLUDER;
    if (surface->type == MATERIAL_SHADOW_CATCHER)
        return QUEUE_CUTOUT;
    if (surface_is_blended(surface) || surface_is_glass(surface))
        return QUEUE_BLENDED;
    return surface->material.alpha_mode == ALPHA_MASK ? QUEUE_CUTOUT : QUEUE_OPAQUE;
}

static void resolve_state(const SurfaceSource *source, Surface *surface)
{
    surface->material.alpha_mode = CHOSEN(source, alpha_mode, default_alpha_mode(source, surface));
    surface->blend = CHOSEN(source, blend, BLEND_NORMAL);
    surface->color_write = CHOSEN(source, color_write, true);
    surface->queue = CHOSEN(source, queue, default_queue(surface));
    surface->depth_test = CHOSEN(source, depth_test, true);
    surface->depth_write = CHOSEN(source, depth_write, !surface_is_blended(surface));
    surface->stencil = GIVER(source, stencil) ? &GIVER(source, stencil)->stencil : NULL;
    const SceneMaterial *dissolver = GIVER(source, dissolve);
    surface->dissolve = dissolver && dissolver->dissolve.amount > 0 ? &dissolver->dissolve : NULL;
    surface->cast_shadow = surface->type != MATERIAL_OCCLUDER && surface->type != MATERIAL_SHADOW_CATCHER;
    surface->receive_shadow = true;
    surface->receive_decals = surface->type != MATERIAL_OCCLUDER;
}

bool surface_resolve(RenderContext *context, const SurfaceSource *source, Surface *surface, vec4s *base_color)
{
    memset(surface, 0, sizeof *surface); // padding too: equal surfaces are found by their bytes
    surface->material = starting_material(source);
    surface->type = CHOSEN(source, type, surface->material.unlit ? MATERIAL_UNLIT : MATERIAL_STANDARD);
    override_factors(source, surface);
    if (!load_textures(context, source, surface))
        return false;
    resolve_state(source, surface);
    *base_color = surface->material.base_color;
    surface->material.base_color = (vec4s){{1, 1, 1, 1}};
    return true;
}

bool surface_is_seen(const Surface *surface)
{
    return surface->color_write && surface->type != MATERIAL_OCCLUDER &&
           surface->type != MATERIAL_SHADOW_CATCHER;
}

bool surface_is_blended(const Surface *surface)
{
    return surface->material.alpha_mode == ALPHA_BLEND || surface->blend != BLEND_NORMAL;
}

bool surface_is_lit(const Surface *surface)
{
    return surface->type == MATERIAL_STANDARD || surface->type == MATERIAL_LAMBERT;
}

bool surface_is_glass(const Surface *surface)
{
    bool is_all_metal = surface->material.metallic == 1 && !surface->textures[SLOT_METALLIC_ROUGHNESS];
    return surface->type == MATERIAL_STANDARD && surface->material.transmission > 0 && !is_all_metal &&
           surface->blend == BLEND_NORMAL && surface->color_write;
}

bool surface_is_frosted(const Surface *surface)
{
    return surface_is_glass(surface) && surface->material.roughness > 0 && surface->material.ior > 1;
}
