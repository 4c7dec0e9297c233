// The frame's lights. With a `point` in scope, EACH_LIGHT(TAKE) says TAKE(light) for each.
#include "common/color.glsl"
#include "surface/penumbra.glsl"
#include "surface/rectangle.glsl"

const int NO_AREA = -1;

struct Light {
    vec3 direction; // toward it
    vec3 color;     // what a white surface that faces it gives back
    vec3 unblocked; // the share of that which arrives
    bool casts_shadows;
    int area_index; // of an area light, in the list
};

Light unshadowed(vec3 direction, vec3 color)
{
    return Light(direction, color, vec3(1.0), false, NO_AREA);
}

Light shadowed(Light light, float unblocked)
{
    return Light(light.direction, light.color, vec3(unblocked), true, light.area_index);
}

// The luminance of the shadow-casting light at a point, and of its blocked part.
struct ShadowTally {
    float casting, blocked;
};

const ShadowTally NO_SHADOW = ShadowTally(0.0, 0.0);

void count_shadow(Light light, inout ShadowTally tally)
{
    vec3 casting = light.casts_shadows ? light.color : vec3(0.0);
    tally.casting += luminance(casting);
    tally.blocked += luminance(casting * (1.0 - light.unblocked));
}

float shadow_share(ShadowTally tally)
{
    return tally.blocked / max(tally.casting, 1e-20);
}

#ifdef LIGHTS
// A light's place is its position, or for a sun the direction toward it. Suns and plain bulbs need no more, which
// leaves room among the forwarded uniforms.
uniform ivec2 u_light_colors[LIGHTS]; // see color_in_two()
uniform vec3 u_light_places[LIGHTS];
uniform vec3 u_light_axes[LIGHTS];   // backward
uniform vec3 u_light_shapes[LIGHTS]; // 1 / range^2, and the cone's scale and offset

vec3 light_radiance(int index)
{
    ivec2 bits = u_light_colors[index];
    return intBitsToFloat(ivec3(bits & ~0x3ff, (bits.x & 0x3ff) << 21 | (bits.y & 0x3ff) << 11));
}

Light directional_light(int index, Point point)
{
    return unshadowed(u_light_places[index], light_radiance(index));
}

Light point_light(int index, Point point)
{
    vec3 offset = u_light_places[index] - point.position;
    float nearness = inversesqrt(max(dot(offset, offset), 1e-12));
    return unshadowed(offset * nearness, light_radiance(index) * (nearness * nearness));
}

// A point light with a cone, a range, or both, which fade as in glTF.
Light shaped_light(int index, Point point)
{
    Light light = point_light(index, point);
    vec3 offset = u_light_places[index] - point.position, shape = u_light_shapes[index];
    float cone = clamp(dot(light.direction, u_light_axes[index]) * shape.y + shape.z, 0.0, 1.0);
    float reach = dot(offset, offset) * shape.x;
    light.color *= cone * cone * max(1.0 - reach * reach, 0.0);
    return light;
}

// An area light's shape is the x and z of half its width, and its height over its width.
Rectangle light_rectangle(int index, Point point)
{
    vec3 shape = u_light_shapes[index], right = vec3(shape.x, 0.0, shape.y);
    return Rectangle(u_light_places[index] - point.position, right, cross(u_light_axes[index], right) * shape.z);
}

// To a matte surface, it is the same as this light from one direction.
Light area_light(int index, Point point)
{
    vec3 toward = form_factor_vector(light_rectangle(index, point), point.normal);
    float share = length(toward);
    return Light(share > 0.0 ? toward / share : point.normal, light_radiance(index) * share, vec3(1.0), false, index);
}
#endif
