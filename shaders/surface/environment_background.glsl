// The environment behind the objects. environment_set_background_uniforms() sets these.
#include "surface/environment.glsl"

#ifdef ENVIRONMENT_BLUR

uniform float u_backdrop_blur;

vec3 environment_background(vec3 direction)
{
    return environment_specular(normalize(direction), u_backdrop_blur);
}

#else

uniform sampler2D u_backdrop;
uniform float u_backdrop_density; // texels for each radian

vec3 environment_background(vec3 direction)
{
    // The level comes from the direction, because u jumps at the seam and races at the poles.
    vec3 unit = normalize(direction), dx = dFdx(unit), dy = dFdy(unit);
    float texels = sqrt(max(dot(dx, dx), dot(dy, dy))) * u_backdrop_density;
    vec2 uv = equirectangular_uv(unit, u_environment_turn);
    return textureLod(u_backdrop, uv, log2(max(texels, 1.0))).rgb * u_environment_scale;
}

#endif
