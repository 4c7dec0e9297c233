// A fact about the surface instead of its colour, or only its depth and stencil.
#include "surface/inputs.glsl"

uniform vec3 u_forward;
uniform vec4 u_constant;
uniform float u_least_alpha;

out vec4 o_value;

void main()
{
    float alpha = base_color().a;
#if defined(ALPHA_BLEND) && defined(CASTER)
    alpha = base_pattern().a;
#endif
#ifdef ALPHA_BLEND
    if (alpha < u_least_alpha)
        discard;
#endif
#if defined(DEPTH)
    float depth = dot(v_position, u_forward);
    o_value = vec4(depth == 0.0 ? 1e-30 : depth);
#elif defined(NORMAL)
    o_value = vec4(surface_normal() * 0.5 + 0.5, 1.0);
#elif defined(CONSTANT)
    o_value = u_constant;
#endif
}
