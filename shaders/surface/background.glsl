// What is behind everything at this pixel of the canvas, after the effects that surfaces apply.
#include "common/texels.glsl"
#include "surface/canvas.glsl"
#include "surface/display.glsl"
#ifdef PANORAMA
#include "surface/panorama.glsl"
#endif

uniform vec4 u_color;
uniform sampler2D u_photo;

vec4 background_color()
{
    vec4 color = u_color;
#if defined(PHOTO) || defined(FITTED_PHOTO)
    vec4 photo = texel_at(u_photo, ivec2(canvas_pixel()));
#ifdef PHOTO
    photo = premultiply(vec4(srgb_to_linear(photo.rgb), photo.a));
#endif
    color = photo + color * (1.0 - photo.a);
#elif defined(PANORAMA)
    vec2 uv = canvas_pixel() / u_resolution;
    color = vec4(to_display(panorama(panorama_direction(ray_start(uv), ray_step(uv)))), 1.0);
#endif
#ifdef BACKGROUND_EFFECTS
    color = surface_effects(color, background_pixel());
#endif
    return color;
}
