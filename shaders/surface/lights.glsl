// The frame's lights. A shader sets g_normal, defines take_light(), and then says TAKE_EACH_LIGHT.
#include "common/color.glsl"

vec3 g_normal; // of the mesh, without its normal map

#ifdef LIGHT_VECTORS
#include "surface/shadows.glsl"
#ifdef ENVIRONMENT
#include "surface/environment.glsl"
#endif

// For each light: its colour and 1 / range^2; its position and cone scale; its backward axis and cone offset.
uniform vec4 u_lights[LIGHT_VECTORS];
uniform vec3 u_ambient;

struct Incoming {
    vec3 direction; // toward the light
    vec3 light;     // what a white surface that faces it gives back
};

Incoming directional_light(int index)
{
    return Incoming(u_lights[3 * index + 2].xyz, u_lights[3 * index].rgb);
}

Incoming point_light(int index)
{
    vec3 offset = u_lights[3 * index + 1].xyz - v_position;
    float nearness = inversesqrt(max(dot(offset, offset), 1e-12));
    return Incoming(offset * nearness, u_lights[3 * index].rgb * (nearness * nearness));
}

// A point light with a cone, a range, or both, which fade as in glTF.
Incoming shaped_light(int index)
{
    Incoming incoming = point_light(index);
    vec4 place = u_lights[3 * index + 1], axis = u_lights[3 * index + 2];
    float cone = clamp(dot(incoming.direction, axis.xyz) * place.w + axis.w, 0.0, 1.0);
    float reach = dot(place.xyz - v_position, place.xyz - v_position) * u_lights[3 * index].w;
    incoming.light *= cone * cone * max(1.0 - reach * reach, 0.0);
    return incoming;
}

// Ambient light and the environment, as a white matte surface gives them back.
vec3 surrounding_diffuse(vec3 normal)
{
#ifdef ENVIRONMENT
    return u_ambient + environment_diffuse(normal);
#else
    return u_ambient;
#endif
}

vec3 surrounding_specular(vec3 direction, float roughness)
{
#ifdef ENVIRONMENT
    return u_ambient + environment_specular(direction, roughness);
#else
    return u_ambient;
#endif
}

// The luminance of the shadow-casting light here, and of its blocked part.
float g_casting = 0.0, g_blocked = 0.0;

void count_shadow(Incoming incoming, bool casts, float unblocked)
{
    float strength = casts ? luminance(incoming.light) : 0.0;
    g_casting += strength;
    g_blocked += strength * (1.0 - unblocked);
}

float shadow_share()
{
    return g_blocked / max(g_casting, 1e-20);
}
#endif
