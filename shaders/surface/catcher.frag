// A shadow catcher: only the shadows that fall on it, or in another draw, what it mirrors. See catchers.c.
#include "surface/point.glsl"
#include "surface/coverage.glsl"
#include "surface/concealment.glsl"
#include "surface/lights.glsl"
#ifdef TRACED
#include "traced/sheets.glsl"
#include "traced/catcher.glsl"
#endif
#ifdef ENVIRONMENT_CASTS
#include "surface/environment.glsl"
#include "surface/contact_shadow.glsl"
#endif
#ifndef TRACED
#include "surface/mirror_image.glsl"
#endif

uniform sampler2D u_depth_behind;
uniform float u_reflectivity, u_background_alpha;

out vec4 o_color;

float shadow_at(Point point)
{
#ifdef TRACED
    return traced_shadow(point);
#endif
    ShadowTally tally = NO_SHADOW;
#define COUNT_SHADOW(light) count_shadow(light, tally)
    EACH_LIGHT(COUNT_SHADOW)
#ifdef ENVIRONMENT_CASTS
    Light sky = unshadowed(point.normal, environment_diffuse(point.normal));
    count_shadow(shadowed(sky, 1.0 - contact_shadow(point.position, point.normal)), tally);
#endif
    return shadow_share(tally);
}

float unless_concealed(Point point, float share)
{
#ifdef CONCEALS
    vec3 cover;
    return is_concealed(pixel_of(point), cover) && point.takes_fog_of_war ? 0.0 : share;
#else
    return share;
#endif
}

#ifdef SURFACE_EFFECTS
// Fog treats a shadow as part of what is behind it.
Pixel pixel_behind()
{
    Pixel behind = background_pixel();
    float depth = texture(u_depth_behind, behind.uv).x;
    return depth != 0.0 ? Pixel(behind.uv, position_at_depth(behind.uv, depth), depth, false) : behind;
}
#endif

vec4 black_shadow(float alpha)
{
    float kept = alpha > 0.0 ? srgb_to_linear(vec3(1.0 - alpha)).x : 1.0;
#if defined(SURFACE_EFFECTS)
    Pixel behind = pixel_behind();
#ifdef OVER_LIGHT
    alpha = 1.0 - kept;
#endif
    return surface_effects(vec4(0.0, 0.0, 0.0, behind.background ? alpha : 1.0 - kept), behind);
#elif defined(OVER_LIGHT)
    return vec4(0.0, 0.0, 0.0, 1.0 - kept);
#else
    return vec4(vec3(kept), alpha);
#endif
}

// A tinted shadow multiplies each channel by its own amount. What it adds is drawn before it, and so is divided by that.
vec4 tinted_shadow(vec3 tint, float alpha)
{
    vec3 kept = alpha > 0.0 ? max(srgb_to_linear(mix(vec3(1.0), linear_to_srgb(tint), alpha)), 1e-4) : vec3(1.0);
#if defined(TINT_ON_CLEAR)
    return vec4(tint * alpha / kept, 0.0);
#elif defined(FOG_KEPT)
    Pixel behind = pixel_behind();
    vec3 fog = surface_effects(vec4(0.0, 0.0, 0.0, 1.0), behind).rgb;
    return vec4(fog * (behind.background ? u_background_alpha : 1.0) * (1.0 - kept) / kept, 0.0);
#else
    return vec4(kept, alpha);
#endif
}

void main()
{
    Point point = surface_point();
#if defined(MIRROR)
    o_color = mirror_image(point) * unless_concealed(point, u_reflectivity);
#ifdef SURFACE_EFFECTS
    o_color = surface_effects(o_color, pixel_of(point));
#endif
#elif defined(PACKED)
    o_color = vec4(unless_concealed(point, point.item_color.a * shadow_at(point))); // for unpack.glsl
#elif defined(TINTED)
    o_color = tinted_shadow(point.item_color.rgb, unless_concealed(point, point.item_color.a * shadow_at(point)));
#else
    o_color = black_shadow(unless_concealed(point, point.item_color.a * shadow_at(point)));
#endif
    cut_away(point, false);
}
