// Light from the environment. environment_add_uniforms() gives these.
#include "surface/equirectangular.glsl"

// Its levels of roughness, each an equirectangular tile with a border of one texel. The mirror is at the top.
// Below it are rows of two tiles, each row half the size of the last, and the smallest tiles share one row.
uniform sampler2D u_environment;
uniform vec2 u_environment_texel;
uniform int u_environment_width; // of the mirror
uniform int u_environment_last_row;
uniform float u_environment_scale;
uniform float u_environment_turn;

const int ENVIRONMENT_LAST_LEVEL = 10;

vec3 environment_level(vec2 uv, int level)
{
    int row = min((level + 1) >> 1, u_environment_last_row), column = level - max(2 * row - 1, 0);
    int width = u_environment_width >> row;
    vec2 corner = vec2(column * (width + 2) + 1, u_environment_width - width + 2 * row + 1);
    return textureLod(u_environment, (corner + uv * vec2(1.0, 0.5) * float(width)) * u_environment_texel, 0.0).rgb;
}

// The cosine-weighted mean of the light around a normal.
vec3 environment_diffuse(vec3 normal)
{
    return environment_level(equirectangular_uv(normal, u_environment_turn), ENVIRONMENT_LAST_LEVEL)
           * u_environment_scale;
}

// The mean of the texels around a unit direction, weighted by the GGX lobe of a perceptual roughness.
vec3 environment_lobe(vec3 direction, float roughness)
{
    // A lobe narrower than the pixel would catch a sun in one pixel and miss it in the next.
    vec3 dx = dFdx(direction), dy = dFdy(direction);
    float pixel_alpha = 0.25 * sqrt(max(dot(dx, dx), dot(dy, dy))) - 0.4 * u_environment_texel.x * 3.14159265;
    roughness = min(max(roughness, sqrt(clamp(pixel_alpha, 0.0, 0.1))), 1.0);

    float level = (sqrt(2.5 * roughness + 0.5625) - 0.75) * float(ENVIRONMENT_LAST_LEVEL);
    int below = clamp(int(level), 0, ENVIRONMENT_LAST_LEVEL - 1);
    vec2 uv = equirectangular_uv(direction, u_environment_turn);
    return mix(environment_level(uv, below), environment_level(uv, below + 1), level - float(below));
}

vec3 environment_specular(vec3 direction, float roughness)
{
    return environment_lobe(direction, roughness) * u_environment_scale;
}
