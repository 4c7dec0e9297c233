// What the glossy layers share. Lobes are times pi, since a light's intensity is already divided by it.
#include "surface/split_sum.glsl"

const float LEAST_ROUGHNESS = 0.045;

vec3 g_view;

float largest(vec3 channels)
{
    return max(channels.r, max(channels.g, channels.b));
}

float view_cosine(vec3 normal)
{
    return clamp(dot(normal, g_view), 1e-4, 1.0);
}

// Schlick's share of the reflectance at grazing.
float fresnel_weight(float cosine)
{
    float grazing = 1.0 - cosine, squared = grazing * grazing;
    return squared * squared * grazing;
}

// A highlight narrower than a pixel would sparkle, so the mesh's curvature widens it.
float filtered_alpha_squared(float roughness)
{
    vec3 bend_x = dFdx(g_normal), bend_y = dFdy(g_normal);
    float alpha = roughness * roughness;
    return min(alpha * alpha + min(0.3 * (dot(bend_x, bend_x) + dot(bend_y, bend_y)), 0.1), 1.0);
}

// GGX with height-correlated masking.
float specular_lobe(float a2, float n_dot_v, float n_dot_l, float n_dot_h)
{
    float spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2)
                    + n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
    return 0.5 * a2 / (spread * spread * masking);
}

// The environment is filtered for a view from straight above. Seen at a slant, a lobe narrows, and the horizon
// cuts it off: it leans toward the normal, and becomes more like matte light. This is fitted to the integral.
vec3 mirrored_surroundings(vec3 normal, float roughness, vec3 matte_light)
{
    float alpha = roughness * roughness, slant = (1.0 - view_cosine(normal)) * (1.0 - alpha);
    float lean = alpha * (alpha + slant);
    vec3 direction = normalize(mix(reflect(-g_view, normal), normal, lean));
    vec3 glossy_light = surrounding_specular(direction, roughness * (1.0 - 0.7 * slant));
    return mix(glossy_light, matte_light, lean * min(1.3 * roughness, 1.0));
}
