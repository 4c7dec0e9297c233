// What every surface shader starts from: where the surface is, which way it faces, and its base colour.
#define VARYING in
#include "surface/varyings.glsl"
#include "surface/dissolve.glsl"

uniform vec4 u_viewer; // the eye as a point, or as a direction in an orthographic view
uniform float u_alpha_cutoff;

vec3 toward_viewer()
{
    return normalize(u_viewer.xyz - v_position * u_viewer.w);
}

// Of the mesh, on the side that is seen.
vec3 surface_normal()
{
#if defined(HAS_NORMALS)
    vec3 normal = v_normal * inversesqrt(max(dot(v_normal, v_normal), 1e-20));
#if defined(DOUBLE_SIDED) && defined(HAS_AREA)
    normal = gl_FrontFacing ? normal : -normal;
#endif
    return normal;
#elif defined(HAS_AREA)
    return normalize(cross(normalize(dFdy(v_position)), normalize(dFdx(v_position))));
#else
    return toward_viewer();
#endif
}

// The part of the base colour that varies over the surface.
vec4 base_pattern()
{
    vec4 pattern = vec4(1.0);
#ifdef HAS_COLORS
    pattern *= clamp(v_color, 0.0, 1.0); // with multisampling, a pixel's centre may lie outside its triangle
#endif
#ifdef BASE_COLOR_TEXEL
    pattern *= BASE_COLOR_TEXEL;
#endif
    return pattern;
}

// With straight alpha, which is 1 unless the surface is blended. It discards what is cut away.
vec4 base_color()
{
    vec4 color = v_base_color * base_pattern();
#ifdef ALPHA_MASK
    if (color.a < u_alpha_cutoff)
        discard;
#endif
#ifdef DISSOLVE
    if (dissolve_margin() < 0.0)
        discard;
#endif
#ifndef ALPHA_BLEND
    color.a = 1.0;
#endif
    return color;
}
