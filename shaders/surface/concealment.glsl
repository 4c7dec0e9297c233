// A surface as effects know it, and what the fog of war leaves of it.
#include "surface/canvas.glsl"

Pixel pixel_of(Point point)
{
    g_overshoot = point.overshoot;
    g_takes_fog_of_war = point.takes_fog_of_war;
    Pixel pixel = Pixel(canvas_pixel() / u_resolution, u_eye + point.position, dot(point.position, u_forward), false);
    // At a horizon, a multisampled pixel's centre can miss the plane, which puts it behind the camera.
    if (pixel.depth <= 0.0 && u_viewer.w > 0.0)
        pixel = Pixel(pixel.uv, u_eye + point.position * (u_far / min(pixel.depth, -1e-20)), u_far, false);
    return pixel;
}

// Where the pixel's ray meets y = 0, or the background if it does not. A concealed surface is taken to be there, so
// that no effect can draw its shape. Where the background is fogged too, the two must look alike to effects.
Pixel flat_ground(vec2 uv)
{
    float depth = -ray_start(uv).y / ray_step(uv).y;
    bool meets = depth > 0.0 && depth < 1e15;
#ifdef BACKGROUND_IS_CONCEALED
    meets = false;
#endif
    depth = meets ? depth : 1.0;
    return Pixel(uv, position_at_depth(uv, depth), depth, !meets);
}
