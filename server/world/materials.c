#include "world/materials.h"

#include "base/components.h"
#include "world/model_images.h"

#include <string.h>

#include <cglm/struct/vec3.h>

enum { QUEUE_OCCLUDER = 1990, QUEUE_OPAQUE = 2000, QUEUE_CUTOUT = 2450, QUEUE_BLENDED = 3000 };

// The keys that replace the member of the same name, and the layer that each belongs to.
#define NUMBER(member, layer)                                                     \
    {                                                                             \
        offsetof(SceneMaterial, member), offsetof(Material, member), false, layer \
    }
#define COLOR(member, layer)                                                     \
    {                                                                            \
        offsetof(SceneMaterial, member), offsetof(Material, member), true, layer \
    }
static const struct {
    size_t key, member;
    bool is_color;
    MaterialLayer layer;
} FACTORS[] = {
    NUMBER(metallic, 0),
    NUMBER(roughness, 0),
    NUMBER(normal_scale, 0),
    NUMBER(occlusion_strength, 0),
    NUMBER(alpha_cutoff, 0),
    COLOR(emissive, LAYER_EMISSION),
    NUMBER(ior, LAYER_OWN_SPECULAR),
    NUMBER(specular, LAYER_OWN_SPECULAR),
    COLOR(specular_color, LAYER_OWN_SPECULAR),
    NUMBER(clearcoat, LAYER_CLEARCOAT),
    NUMBER(clearcoat_roughness, 0),
    NUMBER(clearcoat_normal_scale, 0),
    COLOR(sheen_color, LAYER_SHEEN),
    NUMBER(sheen_roughness, 0),
    NUMBER(transmission, 0),
    NUMBER(thickness, 0),
    COLOR(attenuation_color, 0),
    NUMBER(attenuation_distance, 0),
    NUMBER(iridescence, LAYER_IRIDESCENCE),
    NUMBER(iridescence_ior, 0),
    NUMBER(iridescence_thickness_min, 0),
    NUMBER(iridescence_thickness_max, 0),
    NUMBER(anisotropy, LAYER_ANISOTROPY),
};

// The last layer that gives the member, or NULL.
#define GIVER(source, member) layer_giving(source, offsetof(SceneMaterial, member))
#define CHOSEN(source, member, fallback) (GIVER(source, member) ? GIVER(source, member)->member : (fallback))

static const SceneMaterial *layer_giving(const MaterialSource *source, size_t offset)
{
    for (size_t i = COUNT_OF(source->layers); i-- > 0;)
        if (source->layers[i] && origin_has(&source->layers[i]->origin, offset))
            return source->layers[i];
    return NULL;
}

// NULL if the scene says nothing of the slot.
static const AssetRef *scene_texture(const MaterialSource *source, TextureSlot slot)
{
    const SceneMaterial *layer =
        layer_giving(source, offsetof(SceneMaterial, textures) + slot * sizeof(AssetRef));
    return layer ? &layer->textures[slot] : NULL;
}

static bool has_texture(const MaterialSource *source, const Material *pbr, TextureSlot slot)
{
    const AssetRef *ref = scene_texture(source, slot);
    return ref ? ref->reference != NULL : pbr->textures[slot].present;
}

static Material starting_material(const MaterialSource *source)
{
    if (source->model && source->model_material >= 0)
        return source->model->model->materials.items[source->model_material];
    Material material = MATERIAL_DEFAULTS;
    if (!source->model) {
        // As in glTF, a factor of 1 leaves a texture's values as they are.
        bool is_textured = has_texture(source, &material, SLOT_METALLIC_ROUGHNESS);
        material.metallic = is_textured ? 1 : 0;
        material.roughness = is_textured ? 1 : 0.5f;
    }
    return material;
}

static void override_color(const MaterialSource *source, ItemMaterial *material)
{
    Material *pbr = &material->pbr;
    const SceneMaterial *giver = GIVER(source, color);
    Color color = material->is_catcher ? (Color){0, 0, 0, 1} : (Color){1, 1, 1, 1};
    if (giver)
        TAKE_GIVEN(giver, color, &color);
    if (giver || material->is_catcher)
        pbr->base_color = color_linear(color);
    if (material->is_catcher)
        pbr->base_color.w = CHOSEN(source, opacity, 0.5f);
    else if (GIVER(source, opacity))
        pbr->base_color.w = GIVER(source, opacity)->opacity * (giver ? pbr->base_color.w : 1);
}

// Returns the layers whose keys are given.
static unsigned override_factors(const MaterialSource *source, ItemMaterial *material)
{
    Material *pbr = &material->pbr;
    if (pbr->specular_glossiness && GIVER(source, metallic)) {
        pbr->specular_glossiness = pbr->textures[SLOT_SPECULAR_GLOSSINESS].present = false;
        pbr->specular_color = glms_vec3_one();
    }
    if (scene_texture(source, SLOT_EMISSIVE) && has_texture(source, pbr, SLOT_EMISSIVE))
        pbr->emissive = glms_vec3_one();
    if (GIVER(source, attenuation_color) && pbr->attenuation_distance == 0)
        pbr->attenuation_distance = 1;
    if (material->is_catcher)
        pbr->roughness = 0;
    unsigned layers = 0;
    for (size_t i = 0; i < COUNT_OF(FACTORS); i++) {
        const char *giver = (const char *)layer_giving(source, FACTORS[i].key);
        void *member = (char *)pbr + FACTORS[i].member;
        if (giver && FACTORS[i].is_color)
            *(vec3s *)member = glms_vec3(color_linear(*(const Color *)(giver + FACTORS[i].key)));
        else if (giver)
            *(float *)member = *(const float *)(giver + FACTORS[i].key);
        layers |= giver ? FACTORS[i].layer : 0;
    }
    if (GIVER(source, anisotropy_rotation))
        pbr->anisotropy_rotation =
            glm_rad(fmodf(GIVER(source, anisotropy_rotation)->anisotropy_rotation, 360));
    layers |= glms_vec3_max(pbr->emissive) > 0 ? LAYER_EMISSION : 0;
    pbr->emissive = glms_vec3_scale(pbr->emissive, CHOSEN(source, emissive_intensity, 1));
    pbr->double_sided = CHOSEN(source, double_sided, pbr->double_sided);
    material->reflectivity = CHOSEN(source, reflectivity, 0);
    material->is_tinted = material->is_catcher && GIVER(source, color);
    material->has_reflection = material->is_catcher && GIVER(source, reflectivity);
    material->has_rough_reflection = material->has_reflection && GIVER(source, roughness);
    return layers;
}

static bool type_uses_slot(MaterialType type, TextureSlot slot)
{
    if (type == MATERIAL_LAMBERT)
        return slot == SLOT_BASE_COLOR || slot == SLOT_NORMAL || slot == SLOT_OCCLUSION ||
               slot == SLOT_EMISSIVE;
    return type == MATERIAL_STANDARD || slot == SLOT_BASE_COLOR;
}

static unsigned layers_in_use(const MaterialSource *source, const ItemMaterial *material, unsigned given)
{
    const Material *pbr = &material->pbr;
    bool is_all_metal = pbr->metallic == 1 && !has_texture(source, pbr, SLOT_METALLIC_ROUGHNESS);
    bool is_glass =
        pbr->transmission > 0 && !is_all_metal && material->blend == BLEND_NORMAL && material->color_write;
    const struct {
        MaterialLayer layer;
        bool is_on;
    } layers[] = {
        {LAYER_OWN_SPECULAR,
         pbr->ior != MATERIAL_DEFAULTS.ior || pbr->specular != 1 || !glms_vec3_eq(pbr->specular_color, 1) ||
             has_texture(source, pbr, SLOT_SPECULAR) || has_texture(source, pbr, SLOT_SPECULAR_COLOR)},
        {LAYER_CLEARCOAT, pbr->clearcoat > 0},
        {LAYER_SHEEN, glms_vec3_max(pbr->sheen_color) > 0},
        {LAYER_IRIDESCENCE, pbr->iridescence > 0},
        {LAYER_ANISOTROPY, pbr->anisotropy > 0},
        {LAYER_TRANSMISSION, is_glass},
        {LAYER_VOLUME, is_glass && (pbr->thickness > 0 || GIVER(source, thickness))},
        {LAYER_FROST, is_glass && (pbr->roughness > 0 || GIVER(source, roughness)) &&
                          (pbr->ior > 1 || GIVER(source, ior))},
    };
    unsigned in_use = given;
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        in_use |= layers[i].is_on ? layers[i].layer : 0;
    in_use &= material->type == MATERIAL_STANDARD  ? ~0u
              : material->type == MATERIAL_LAMBERT ? LAYER_EMISSION
                                                   : 0;
    return in_use |
           (GIVER(source, texture_repeat) || GIVER(source, texture_offset) || source->has_instance_offsets
                ? LAYER_UV_TRANSFORM
                : 0);
}

// A texture whose layer is not in use is never decoded.
static bool slot_matters(const ItemMaterial *material, TextureSlot slot)
{
    static const MaterialLayer layer_of[SLOT_COUNT] = {
        [SLOT_EMISSIVE] = LAYER_EMISSION,
        [SLOT_CLEARCOAT] = LAYER_CLEARCOAT,
        [SLOT_CLEARCOAT_ROUGHNESS] = LAYER_CLEARCOAT,
        [SLOT_CLEARCOAT_NORMAL] = LAYER_CLEARCOAT,
        [SLOT_SHEEN_COLOR] = LAYER_SHEEN,
        [SLOT_SHEEN_ROUGHNESS] = LAYER_SHEEN,
        [SLOT_TRANSMISSION] = LAYER_TRANSMISSION,
        [SLOT_THICKNESS] = LAYER_VOLUME,
        [SLOT_IRIDESCENCE] = LAYER_IRIDESCENCE,
        [SLOT_IRIDESCENCE_THICKNESS] = LAYER_IRIDESCENCE,
        [SLOT_ANISOTROPY] = LAYER_ANISOTROPY,
    };
    return !layer_of[slot] || (material->layers & layer_of[slot]);
}

static BitmapKind slot_kind(TextureSlot slot, bool alpha_shows)
{
    if (slot == SLOT_BASE_COLOR)
        return alpha_shows ? BITMAP_CUTOUT : BITMAP_COLOR;
    bool is_color = slot == SLOT_EMISSIVE || slot == SLOT_SPECULAR_COLOR ||
                    slot == SLOT_SPECULAR_GLOSSINESS || slot == SLOT_SHEEN_COLOR;
    return is_color ? BITMAP_COLOR : BITMAP_DATA;
}

static void override_sampling(const MaterialSource *source, TextureUse *use)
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
    if (GIVER(source, texture_offset)) {
        vec2s offset = GIVER(source, texture_offset)->texture_offset;
        use->uv_offset = (vec2s){{use->uv_offset.x + offset.x, use->uv_offset.y + offset.y}};
        use->sampler.wrap_u = offset.x == 0 ? use->sampler.wrap_u : WRAP_REPEAT;
        use->sampler.wrap_v = offset.y == 0 ? use->sampler.wrap_v : WRAP_REPEAT;
    }
    if (GIVER(source, texture_filter)) {
        bool is_nearest = GIVER(source, texture_filter)->texture_filter == FILTER_NEAREST;
        use->sampler.magnify_nearest = use->sampler.minify_nearest = is_nearest;
        use->sampler.mipmap = MIPMAP_LINEAR;
    }
}

static bool load_bitmaps(FrameContext *context, const MaterialSource *source, ItemMaterial *material)
{
    Material *pbr = &material->pbr;
    AlphaMode likely_mode = source->model ? pbr->alpha_mode : ALPHA_MASK;
    bool alpha_shows = CHOSEN(source, alpha_mode, likely_mode) != ALPHA_OPAQUE, loaded = true;
    ModelBitmap of_model[SLOT_COUNT];
    size_t model_count = 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        TextureUse *use = &pbr->textures[slot];
        const AssetRef *ref = scene_texture(source, slot);
        bool is_textured = has_texture(source, pbr, slot);
        if (is_textured && !use->present) {
            // Laid once over a shape, a texture must not wrap, or its far edge would show along the near one.
            TextureWrap wrap = source->is_shape && !source->has_instance_offsets ? WRAP_CLAMP : WRAP_REPEAT;
            *use = (TextureUse){.present = true,
                                .sampler = {.wrap_u = wrap, .wrap_v = wrap},
                                .uv_x = {{1, 0}},
                                .uv_y = {{0, 1}}};
        }
        use->present =
            is_textured && type_uses_slot(material->type, slot) && (ref || slot_matters(material, slot));
        if (!use->present)
            continue;
        BitmapKind kind = slot_kind(slot, alpha_shows);
        if (ref) {
            material->bitmaps[slot] = bitmap_on_surface(context, *ref, kind);
            loaded = loaded && material->bitmaps[slot];
        } else {
            of_model[model_count++] = (ModelBitmap){use->image, kind, &material->bitmaps[slot]};
        }
        override_sampling(source, use);
    }
    return (model_count == 0 || model_images_want(context, source->model, of_model, model_count)) && loaded;
}

static AlphaMode default_alpha_mode(const MaterialSource *source, const ItemMaterial *material)
{
    bool sets_alpha = GIVER(source, color) || GIVER(source, opacity);
    if (material->is_subject && (source->is_translucent || (sets_alpha && material->pbr.base_color.w < 1)))
        return ALPHA_BLEND;
    if (source->model)
        return material->is_subject || material->pbr.alpha_mode == ALPHA_MASK ? material->pbr.alpha_mode
                                                                              : ALPHA_OPAQUE;
    const Bitmap *bitmap = material->bitmaps[SLOT_BASE_COLOR];
    if (!bitmap || !bitmap->has_alpha)
        return ALPHA_OPAQUE;
    return material->is_subject && material->blend != BLEND_NORMAL ? ALPHA_BLEND : ALPHA_MASK;
}

static int default_queue(const ItemMaterial *material)
{
    if (material->type == MATERIAL_OCCLUDER)
        return QUEUE_OCCLUDER;
    if (material->is_catcher)
        return QUEUE_CUTOUT;
    if (material->is_blended || material->is_glass)
        return QUEUE_BLENDED;
    return material->pbr.alpha_mode == ALPHA_MASK ? QUEUE_CUTOUT : QUEUE_OPAQUE;
}

// Settings are copied without their place in the request, so that equal ones are equal bytes.
static void resolve_state(const MaterialSource *source, ItemMaterial *material)
{
    material->pbr.alpha_mode = CHOSEN(source, alpha_mode, default_alpha_mode(source, material));
    material->is_blended = material->pbr.alpha_mode == ALPHA_BLEND || material->blend != BLEND_NORMAL;
    material->is_glass = material->layers & LAYER_TRANSMISSION;
    material->queue = CHOSEN(source, queue, default_queue(material));
    material->depth_test = CHOSEN(source, depth_test, true);
    material->depth_write = CHOSEN(source, depth_write, !material->is_blended);
    material->has_stencil = GIVER(source, stencil);
    if (material->has_stencil)
        material->stencil = GIVER(source, stencil)->stencil;
    material->has_dissolve = GIVER(source, dissolve);
    if (material->has_dissolve)
        material->dissolve = GIVER(source, dissolve)->dissolve;
    material->dissolve_sweeps = GIVEN(&material->dissolve, direction);
    material->stencil.origin = material->dissolve.origin = (Origin){0};

    material->cast_shadow = source->cast_shadow ? *source->cast_shadow : material->is_subject;
    material->receive_shadow = !source->receive_shadow || *source->receive_shadow;
    material->receive_decals = source->receive_decals
                                   ? *source->receive_decals
                                   : material->type != MATERIAL_OCCLUDER && !source->is_line;
    material->is_plain_opaque = material->is_seen && !material->is_blended && !material->is_glass &&
                                material->depth_test && material->depth_write && !material->has_stencil;
}

static void resolve_type(const MaterialSource *source, ItemMaterial *material)
{
    material->type =
        CHOSEN(source, type, material->pbr.unlit || source->is_line ? MATERIAL_UNLIT : MATERIAL_STANDARD);
    material->blend = CHOSEN(source, blend, BLEND_NORMAL);
    material->color_write = CHOSEN(source, color_write, true);
    material->is_catcher = material->type == MATERIAL_SHADOW_CATCHER;
    material->is_subject = !material->is_catcher && material->type != MATERIAL_OCCLUDER;
    material->is_seen = material->is_subject && material->color_write;
    material->is_lit = material->type == MATERIAL_STANDARD || material->type == MATERIAL_LAMBERT;
}

static bool resolve_hooks(FrameContext *context, const MaterialSource *source, ItemMaterial *material)
{
    if (!GIVER(source, shader))
        return true;
    const SceneMaterialShader *shader = &GIVER(source, shader)->shader;
    material->hooks = hooks_resolve(context, shader, source->time);
    if (!material->hooks)
        return false;
    Place place = {.problem = context->problem, .subject = shader->origin.pointer};
    if (material->hooks->code->changes_light && !material->is_lit)
        place_warn(place, "\"light\" has no effect on a material that takes no light");
    if (material->hooks->code->changes_surface && material->is_catcher)
        place_warn(place, "\"surface\" has no effect on a shadow catcher");
    return true;
}

const ItemMaterial *material_resolve(FrameContext *context, const MaterialSource *source, vec4s *base_color)
{
    ItemMaterial material;
    memset(&material, 0, sizeof material);
    material.pbr = starting_material(source);
    resolve_type(source, &material);
    override_color(source, &material);
    unsigned given_layers = override_factors(source, &material);
    material.layers = layers_in_use(source, &material, given_layers);
    bool has_hooks = resolve_hooks(context, source, &material);
    if (!load_bitmaps(context, source, &material) || !has_hooks)
        return NULL;
    resolve_state(source, &material);
    *base_color = material.pbr.base_color;
    material.pbr.base_color = (vec4s){{1, 1, 1, 1}};
    if (material.pbr.alpha_mode == ALPHA_MASK)
        material.texel_cutoff = material.pbr.alpha_cutoff / MAX(base_color->w, 1e-6f);
    return intern(context->values, "ItemMaterial", &material, sizeof material, sizeof material);
}
