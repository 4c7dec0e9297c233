#include "trace/touch.h"

#define DECAL_FADE (10 * GLM_PIf / 180)

static Float4 corner_position(const Touch *touch, int corner)
{
    return placed(&touch->prop->matrix, float4_at(touch->prop->mesh->positions + 3 * touch->corners[corner]));
}

static Float4 between(const Touch *touch, Float4 a, Float4 b, Float4 c)
{
    return a + (b - a) * touch->hit.u + (c - a) * touch->hit.v;
}

Touch touch_on_triangle(const Scenery *scenery, const Hit *hit)
{
    const Prop *prop = &scenery->props.items[hit->id];
    const uint32_t *corners = prop->mesh->indices + 3 * (size_t)hit->triangle;
    Touch touch = {.prop = prop, .hit = *hit, .corners = corners};
    Float4 a = corner_position(&touch, 0), b = corner_position(&touch, 1), c = corner_position(&touch, 2);
    Float4 face = cross3(b - a, c - a) * prop->handedness;
    float length = length3(face) + 1e-30f;
    touch.position = between(&touch, a, b, c);
    touch.area = length / 2;
    touch.is_front = true;
    touch.normal = touch.face = face / length;
    touch.clearance = dot3(abs4(touch.face), prop->rounding) + 1e-6f * largest3(abs4(touch.position));
    const float *normals = prop->mesh->normals;
    if (normals) {
        Float4 normal = between(&touch, float4_at(normals + 3 * corners[0]),
                                float4_at(normals + 3 * corners[1]), float4_at(normals + 3 * corners[2]));
        normal = unit3(out_of_axes(&prop->normal_matrix, normal));
        float agreement = dot3(normal, touch.face);
        if (fabsf(agreement) > 0.1f)
            touch.normal = agreement < 0 ? -normal : normal;
    }
    return touch;
}

Touch touch_of(const Scenery *scenery, const Ray *ray, const Hit *hit)
{
    Touch touch = touch_on_triangle(scenery, hit);
    if (dot3(touch.face, ray->direction) > 0) {
        touch.is_front = false;
        touch.face = -touch.face;
        touch.normal = -touch.normal;
    }
    // On a large triangle the weights are too coarse, and could put the point behind a wall that stands on
    // it.
    Float4 reached = ray->origin + ray->direction * (hit->distance * (1 - 1e-5f));
    touch.position = reached + touch.face * dot3(touch.position - reached, touch.face);
    return touch;
}

float touch_bulge(const Touch *touch)
{
    const float *normals = touch->prop->mesh->normals;
    float weights[3] = {1 - touch->hit.u - touch->hit.v, touch->hit.u, touch->hit.v}, bulge = 0;
    for (int i = 0; normals && i < 3; i++) {
        Float4 normal =
            unit3(out_of_axes(&touch->prop->normal_matrix, float4_at(normals + 3 * touch->corners[i])));
        float under = dot3(corner_position(touch, i) - touch->position, normal) * dot3(normal, touch->face);
        bulge += weights[i] * MAX(under, 0);
    }
    return bulge;
}

static Float4 texel(const Touch *touch, TextureSlot slot, float width)
{
    const Swatch *swatch = touch->prop->material->swatches[slot];
    if (!swatch)
        return (Float4){1, 1, 1, 1};
    const TextureUse *use = &touch->prop->material->material.textures[slot];
    const float *uvs = touch->prop->mesh->uvs[use->uv_set];
    Float4 corners[3];
    for (int i = 0; i < 3; i++) {
        float u = uvs ? uvs[2 * touch->corners[i]] : 0, v = uvs ? uvs[2 * touch->corners[i] + 1] : 0;
        corners[i] =
            (Float4){u * use->uv_x.x + v * use->uv_y.x + use->uv_offset.x + touch->prop->texture_offset.x,
                     u * use->uv_x.y + v * use->uv_y.y + use->uv_offset.y + touch->prop->texture_offset.y};
    }
    if (!isinf(width))
        width *=
            sqrtf(fabsf(cross3(corners[1] - corners[0], corners[2] - corners[0])[2]) / (2 * touch->area));
    Float4 uv = between(touch, corners[0], corners[1], corners[2]);
    return swatch_at(swatch, &use->sampler, (vec2s){{uv[0], uv[1]}}, width);
}

// With the share of the point that the surface covers in the fourth lane.
static Float4 base_color(const Touch *touch, float width)
{
    const Material *material = &touch->prop->material->material;
    // A cut-out's holes are sharp for every ray.
    Float4 color =
        touch->prop->color * texel(touch, SLOT_BASE_COLOR, material->alpha_mode == ALPHA_OPAQUE ? width : 0);
    const float *colors = touch->prop->mesh->colors;
    if (colors) {
        Float4 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] =
                with_fourth(float4_at(colors + 4 * touch->corners[i]), colors[4 * touch->corners[i] + 3]);
        color *= between(touch, corners[0], corners[1], corners[2]);
    }
    if (material->alpha_mode != ALPHA_BLEND)
        color[3] = material->alpha_mode == ALPHA_OPAQUE || color[3] >= material->alpha_cutoff;
    return color;
}

static void take_standard(Look *look, const Touch *touch, Float4 color, float cosine, float width)
{
    const Material *material = &touch->prop->material->material;
    Float4 factors = texel(touch, SLOT_METALLIC_ROUGHNESS, width);
    float metallic = material->metallic * factors[2];
    look->roughness = material->roughness * factors[1];
    // A rough surface brightens less toward its edge.
    float edge = schlick(cosine) / (1 + 8 * squared(squared(look->roughness)));
    Float4 head_on = float4_of(material->specular_color);
    if (!material->specular_glossiness)
        head_on = capped(head_on * squared((material->ior - 1) / (material->ior + 1)), 1);
    Float4 dielectric = mix4(head_on, WHITE, edge) * material->specular;
    look->glossy = mix4(dielectric, mix4(color, WHITE, edge), metallic);
    look->diffuse = color * ((1 - metallic) * (1 - largest3(dielectric)));
    if (material->transmission > 0) {
        look->glass = look->diffuse * (material->transmission * texel(touch, SLOT_TRANSMISSION, width)[0]);
        look->diffuse -= look->glass;
    }
    Float4 sheen = float4_of(material->sheen_color) * (0.1f + 0.4f * squared(1 - cosine));
    look->diffuse = look->diffuse * (1 - largest3(sheen)) + sheen;
}

// Lays something opaque over a share of the surface.
static void cover(Look *look, float share)
{
    look->diffuse *= 1 - share;
    look->glossy *= 1 - share;
    look->glass *= 1 - share;
    look->emission *= 1 - share;
    look->shown *= 1 - share;
}

// As may_paint() in world/decals.c.
static bool may_paint(const PropDecal *decal, const Prop *prop)
{
    return prop->item >= decal->first && prop->item < decal->end && prop->queue <= decal->last_queue;
}

static void paint_decals(Look *look, const Scenery *scenery, const Touch *touch, float width)
{
    for (const PropDecal *decal = scenery->decals.items;
         decal < scenery->decals.items + scenery->decals.count; decal++) {
        Float4 local = placed(&decal->to_local, touch->position);
        if (!may_paint(decal, touch->prop) || largest3(abs4(local)) > 0.5f)
            continue;
        Float4 color = decal->color;
        if (decal->swatch)
            color *= swatch_at(decal->swatch, &(Sampler){.wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP},
                               (vec2s){{local[0] + 0.5f, local[2] + 0.5f}}, isinf(width) ? width : 0);
        float tilt = acosf(CLAMP(dot3(touch->normal, decal->up), -1, 1));
        float share = color[3] * saturated((decal->max_angle - tilt) / DECAL_FADE);
        cover(look, share);
        look->diffuse += with_fourth(color, 0) * share;
    }
}

static void hide_in_fog(Look *look, const Scenery *scenery, const Touch *touch, float coverage)
{
    Float4 fog = scenery->fog(scenery->fog_context, touch->position);
    cover(look, fog[3]);
    look->shown += with_fourth(fog, 0) * (fog[3] * coverage);
    look->through = mix4(look->through, WHITE * (1 - coverage), fog[3]);
    if (fog[3] >= 1)
        *look = (Look){.through = WHITE * (1 - coverage), .shown = look->shown, .roughness = 1};
}

Look touch_look(const Scenery *scenery, const Touch *touch, Float4 direction, float width)
{
    const Prop *prop = touch->prop;
    if (prop->is_plain)
        return (Look){.diffuse = with_fourth(prop->color, 0), .roughness = 1};
    const PropMaterial *material = prop->material;
    Float4 color = base_color(touch, width);
    float coverage = color[3];
    color[3] = 0;
    float margin = prop->dissolve ? dissolve_margin(prop->dissolve, touch->position) : 0;
    if (margin < 0 || coverage == 0)
        return (Look){.through = WHITE, .roughness = 1};
    Look look = {.diffuse = color, .roughness = 1};
    if (material->finish == FINISH_STANDARD)
        take_standard(&look, touch, color, saturated(-dot3(direction, touch->normal)), width);
    else if (material->finish == FINISH_UNLIT)
        look.shown = color;
    Float4 emissive = float4_of(material->material.emissive);
    if (largest3(emissive) > 0 && (touch->is_front || material->material.double_sided))
        look.emission = emissive * texel(touch, SLOT_EMISSIVE, width);
    if (prop->receives_decals)
        paint_decals(&look, scenery, touch, width);
    if (prop->dissolve) {
        float heat = squared(saturated(1 - margin / MAX(prop->dissolve->edge, 1e-6f)));
        cover(&look, heat);
        look.shown += prop->dissolve->glow * heat;
    }
    cover(&look, material->is_multiplying ? 1 : 1 - coverage);
    look.through = material->is_multiplying ? mix4(WHITE, color, coverage)
                   : material->is_additive  ? WHITE
                                            : WHITE * (1 - coverage);
    if (material->is_additive)
        look.diffuse = look.glossy = look.glass = BLACK;
    if (prop->receives_fog && scenery->fog)
        hide_in_fog(&look, scenery, touch, material->is_additive || material->is_multiplying ? 0 : coverage);
    return look;
}

Float4 absorbed_over(const Material *material, float distance)
{
    if (material->attenuation_distance <= 0)
        return WHITE;
    Float4 left = BLACK;
    for (int i = 0; i < 3; i++)
        left[i] = powf(material->attenuation_color.raw[i], distance / material->attenuation_distance);
    return left;
}

Float4 touch_passes(const Touch *touch, const Look *look)
{
    if (largest3(look->glass) == 0)
        return look->through;
    // Each of a volume's two sides counts for half of its thickness.
    const Material *material = &touch->prop->material->material;
    const mat4s *matrix = &touch->prop->matrix;
    float scale = 0;
    for (int i = 0; i < 3; i++)
        scale += length3(float4_at(matrix->raw[i])) / 3;
    return look->through + look->glass * absorbed_over(material, material->thickness * scale / 2);
}

Float4 scenery_passes(const Scenery *scenery, Ray ray)
{
    if (scenery->is_solid)
        return rays_any_hit(scenery->scene, &ray) ? BLACK : WHITE;
    Float4 passed = WHITE;
    Hit hit;
    for (int crossings = 0; rays_first_hit(scenery->scene, &ray, &hit); crossings++) {
        Touch touch = touch_of(scenery, &ray, &hit);
        if (touch.prop->casts_shadow) {
            Look look = touch_look(scenery, &touch, ray.direction, BLURRED);
            passed *= touch_passes(&touch, &look);
        }
        if (largest3(passed) < 1e-3f || crossings == MOST_CROSSINGS)
            return BLACK;
        ray_pass(&ray, &touch);
    }
    return passed;
}
