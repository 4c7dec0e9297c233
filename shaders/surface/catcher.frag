// A shadow catcher: only the shadows that fall on it.
#include "surface/inputs.glsl"
#include "surface/placement.glsl"
#include "surface/lights.glsl"
#include "surface/contact_shadow.glsl"

uniform sampler2D u_depth_behind;

out vec4 o_color;

void take_light(Incoming incoming, bool casts, float unblocked)
{
    count_shadow(incoming, casts, unblocked);
}

void main()
{
    base_color(); // for its cut-outs
    g_normal = surface_normal();
    TAKE_EACH_LIGHT
#ifdef ENVIRONMENT_CASTS
    take_light(Incoming(g_normal, environment_diffuse(g_normal)), true, 1.0 - contact_shadow(v_position, g_normal));
#endif
    float alpha = v_base_color.a * shadow_share();
    float kept = alpha > 0.0 ? srgb_to_linear(vec3(1.0 - alpha)).x : 1.0;
#if defined(LEADING_EFFECTS)
    Pixel behind = background_pixel();
    float depth = texture(u_depth_behind, behind.uv).x;
    if (depth != 0.0)
        behind = Pixel(behind.uv, position_at_depth(behind.uv, depth), depth, false);
#ifdef OVER_LIGHT
    alpha = 1.0 - kept;
#endif
    o_color = leading_effects(vec4(0.0, 0.0, 0.0, behind.background ? alpha : 1.0 - kept), behind);
#elif defined(OVER_LIGHT)
    o_color = vec4(0.0, 0.0, 0.0, 1.0 - kept);
#else
    o_color = vec4(vec3(kept), alpha);
#endif
}
