// A surface's colour: its material under the lights, then its decals, then the effects that lead the stack.
#include "surface/inputs.glsl"
#include "surface/placement.glsl"
#include "surface/display.glsl"
#include "surface/lights.glsl"
#include "surface/brdf.glsl"
#include "surface/decals.glsl"
#include "surface/packed.glsl"

#ifdef PACKED
out uint o_color;
#else
out vec4 o_color;
#endif

#ifdef LIGHT_VECTORS
vec3 g_reflected = vec3(0.0), g_matte_light = vec3(0.0);

void take_light(Incoming incoming, bool casts, float unblocked)
{
#ifdef LIT
    g_reflected += reflect_light(incoming.direction) * incoming.light * unblocked;
#endif
#ifdef DECALS
    float facing = dot(g_normal, incoming.direction);
    g_matte_light += incoming.light * (max(facing, 0.0) * unblocked);
    count_shadow(incoming, casts, facing > 0.0 ? unblocked : 0.0);
#endif
}
#endif

// Premultiplied.
vec4 surface_color()
{
    vec4 color = base_color();
    g_normal = surface_normal();
#ifdef LIT
    begin_shading(read_material(color.rgb, g_normal));
#endif
#ifdef LIGHT_VECTORS
    TAKE_EACH_LIGHT
#endif
#if defined(TRANSMISSION)
    color = glass_film(g_reflected + reflect_surroundings(), color.a);
#elif defined(LIT)
    color = premultiply(vec4(to_display(g_reflected + reflect_surroundings()), color.a));
#elif defined(DECALS_ALONE)
    color = vec4(0.0);
#else
    color = premultiply(color);
#endif
#ifdef DECALS
    vec4 paint = paint_decals(g_matte_light + surrounding_diffuse(g_normal), shadow_share());
    color = paint + color * (1.0 - paint.a);
#endif
#ifdef DISSOLVE
    color.rgb = dissolve_glow(color.rgb);
#endif
    return color;
}

#ifdef LEADING_EFFECTS
vec4 apply_leading_effects(vec4 color)
{
    Pixel pixel = Pixel(canvas_pixel() / u_resolution, u_eye + v_position, dot(v_position, u_forward), false);
    // At a horizon, a multisampled pixel's centre can miss the plane, which puts it behind the camera.
    if (pixel.depth <= 0.0 && u_viewer.w > 0.0)
        pixel = Pixel(pixel.uv, position_at_depth(pixel.uv, u_far), u_far, false);
#if defined(BLEND_ADD) || defined(BLEND_MULTIPLY)
    // What is behind already has the fog's own colour, so this surface only fades.
    return color * luminance(leading_effects(vec4(1.0), pixel).rgb - leading_effects(vec4(0.0, 0.0, 0.0, 1.0), pixel).rgb);
#else
    return leading_effects(color, pixel);
#endif
}
#endif

void main()
{
    vec4 color = surface_color();
#ifdef LEADING_EFFECTS
    color = apply_leading_effects(color);
#endif
#ifdef TRANSMISSION
    color = over_backdrop(color); // which has had the leading effects already
#endif
#ifdef BLEND_ADD
    // Over transparency, added light needs as much alpha as it is bright.
    color.a = min(max(color.r, max(color.g, color.b)), 1.0);
#endif
#if defined(PACKED)
    o_color = pack_sample(color.rgb);
#elif defined(COULD_BE_PACKED)
    o_color = vec4(rounded_as_packed(color.rgb), color.a);
#else
    o_color = color;
#endif
}
