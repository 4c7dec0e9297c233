// The environment behind the objects. panorama_load() gives these.
#include "surface/environment.glsl"

uniform float u_panorama_scale; // from a texel to light

#ifdef GROUND
uniform vec2 u_ground; // the height from which the panorama was taken, and the radius of a dome around that place

// From that place, to where a ray meets the ground or leaves the dome. One that misses the dome passes nearest to it there.
vec3 panorama_direction(vec3 start, vec3 step)
{
    vec3 from = start - vec3(0.0, u_ground.x, 0.0), way = normalize(step);
    float to_nearest = -dot(from, way);
    vec3 nearest = from + way * to_nearest;
    float distance = to_nearest + sqrt(max(u_ground.y * u_ground.y - dot(nearest, nearest), 0.0));
    if (way.y < 0.0)
        distance = min(distance, start.y / -way.y);
    return from + way * distance;
}
#else
vec3 panorama_direction(vec3 start, vec3 step)
{
    return step;
}
#endif

#ifdef BLURRED_PANORAMA

uniform float u_panorama_blur;

vec3 panorama(vec3 direction)
{
    return environment_lobe(normalize(direction), u_panorama_blur) * u_panorama_scale;
}

#else

uniform sampler2D u_panorama;
uniform float u_panorama_density; // texels for each radian
uniform float u_panorama_turn;

vec3 panorama(vec3 direction)
{
    // The level comes from the direction, because u jumps at the seam and races at the poles.
    vec3 unit = normalize(direction), dx = dFdx(unit), dy = dFdy(unit);
    float texels = sqrt(max(dot(dx, dx), dot(dy, dy))) * u_panorama_density;
    vec2 uv = equirectangular_uv(unit, u_panorama_turn);
    return textureLod(u_panorama, uv, log2(max(texels, 1.0))).rgb * u_panorama_scale;
}

#endif
