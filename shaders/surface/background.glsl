// What is behind everything at this pixel of the canvas, after the effects that lead the stack.
#include "surface/placement.glsl"
#include "surface/display.glsl"
#ifdef SKY
#include "surface/environment_background.glsl"
#endif

uniform vec4 u_color;
uniform sampler2D u_photo;

vec4 background_color()
{
    vec4 color = u_color;
#if defined(PHOTO) || defined(FITTED_PHOTO)
    vec4 photo = texelFetch(u_photo, ivec2(canvas_pixel()), 0);
#ifdef PHOTO
    photo = premultiply(vec4(srgb_to_linear(photo.rgb), photo.a));
#endif
    color = photo + color * (1.0 - photo.a);
#elif defined(SKY)
    color = vec4(to_display(environment_background(ray_step(canvas_pixel() / u_resolution))), 1.0);
#endif
#ifdef LEADING_EFFECTS
    color = leading_effects(color, background_pixel());
#endif
    return color;
}
