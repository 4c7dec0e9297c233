// What the glossy layers share. Lobes are times pi, since a light's intensity is already divided by it.
#include "surface/split_sum.glsl"

const float LEAST_ROUGHNESS = 0.045;

// The reflectance head on and at grazing.
struct Fresnel {
    vec3 f0;
    float f90;
};

float largest(vec3 channels)
{
    return max(channels.r, max(channels.g, channels.b));
}

float view_cosine(vec3 normal, vec3 view)
{
    return clamp(dot(normal, view), 1e-4, 1.0);
}

// Schlick's share of the reflectance at grazing.
float fresnel_weight(float cosine)
{
    float grazing = 1.0 - cosine, squared = grazing * grazing;
    return squared * squared * grazing;
}

// A highlight narrower than a pixel would sparkle, so the mesh's curvature widens it.
float filtered_alpha_squared(float roughness, float curvature)
{
    float alpha = roughness * roughness;
    return min(alpha * alpha + min(0.3 * curvature, 0.1), 1.0);
}

// GGX with height-correlated masking.
float specular_lobe(float a2, float n_dot_v, float n_dot_l, float n_dot_h_squared)
{
    float spread = n_dot_h_squared * (a2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2)
                    + n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
    return 0.5 * a2 / (spread * spread * masking);
}
