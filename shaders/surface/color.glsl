// A surface's colour: a point, its material, the light that it sends, that light on a display, its decals, and the
// effects that surfaces apply.
#if !defined(NORMAL_TEXEL) && !defined(CLEARCOAT_NORMAL_TEXEL) && !defined(SURFACE_HOOK) && !defined(LIGHT_HOOK)
#define LIT_ONLY_FROM_THE_FRONT
#endif
#include "surface/point.glsl"
#include "surface/concealment.glsl"
#include "surface/display.glsl"
#include "surface/lights.glsl"
#ifdef TRACED
#include "traced/sheets.glsl"
#endif
#include "surface/shade.glsl"
#ifdef TRACED
#include "traced/shade.glsl"
#endif
#include "surface/backdrop.glsl"
#include "surface/decals.glsl"
#include "surface/pixel_order.glsl"
#include "surface/mirrored.glsl"
#include "surface/packed.glsl"

// Premultiplied. For glass it is a film, which is yet to be laid over what is `behind` it.
vec4 surface_color(Point point, Material material, vec4 behind)
{
#if defined(TRACED)
    Shading shading = traced_shade(point, material);
#elif defined(LIT) || defined(DECALS)
    Shading shading = shade(point, material, surroundings_at(point, material));
#endif
#if defined(TRANSMISSION)
    vec4 color = glass_film(shading.radiance, shading.transmittance, behind) * material.color.a;
#elif defined(LIT)
    vec4 color = premultiply(vec4(to_display(shading.radiance), material.color.a));
#elif defined(DECALS_ALONE)
    vec4 color = vec4(0.0);
#else
    vec4 color = premultiply(material.color);
#endif
#ifdef DECALS
    vec4 paint = paint_decals(point, shading.matte, shadow_share(shading.shadow));
    color = paint + color * (1.0 - paint.a);
#endif
#ifdef DISSOLVE
    color.rgb = dissolve_glow(point.position, color.rgb);
#endif
    return color;
}

vec4 apply_effects(vec4 color, float own_alpha, Point point)
{
    Pixel pixel = pixel_of(point);
#ifdef CONCEALS
    vec3 cover;
    if (is_concealed(pixel, cover) && point.takes_fog_of_war) {
        pixel = flat_ground(pixel.uv);
#if defined(BLEND_ADD) || defined(BLEND_MULTIPLY) || defined(DECALS_ALONE)
        color = vec4(0.0);
#else
        color = premultiply(vec4(cover, own_alpha));
#endif
    }
#endif
#if !defined(SURFACE_EFFECTS)
    return color;
#elif defined(BLEND_ADD) || defined(BLEND_MULTIPLY)
    // What is behind already has the fog's own colour, so this surface only fades.
    return color * luminance(surface_effects(vec4(1.0), pixel).rgb - surface_effects(vec4(0.0, 0.0, 0.0, 1.0), pixel).rgb);
#else
    return surface_effects(color, pixel);
#endif
}

vec4 final_color(inout Point point)
{
    Material material = read_material(point);
    vec4 behind = backdrop_behind(point, material);
    vec4 color = apply_effects(surface_color(point, material, behind), material.color.a, point);
#ifdef TRANSMISSION
    color = over_backdrop(color, material.color.a, behind); // which has had the effects already
#endif
#ifdef BLEND_ADD
    // Over transparency, added light needs as much alpha as it is bright.
    color.a = min(max(color.r, max(color.g, color.b)), 1.0);
#endif
    return color;
}

uint packed_color(vec4 color)
{
#ifdef KEEPS_BRIGHT_LIGHT
    return pack_bright_sample(color.rgb);
#else
    return pack_sample(color.rgb);
#endif
}
