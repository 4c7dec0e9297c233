// How a material gives light back. begin_shading() comes first; the two reflect functions use what it set.
#include "surface/material.glsl"
#include "surface/split_sum.glsl"

#if defined(STANDARD)
const float LEAST_ROUGHNESS = 0.045;

Material g_material;
vec3 g_view, g_diffuse_color, g_f0;
vec3 g_specular_albedo, g_energy_gain;
float g_n_dot_v, g_alpha_squared;

void begin_shading(Material material)
{
    g_material = material;
    g_material.roughness = clamp(material.roughness, LEAST_ROUGHNESS, 1.0);
    g_view = toward_viewer();
    g_n_dot_v = clamp(dot(material.normal, g_view), 1e-4, 1.0);
    g_diffuse_color = material.color * (1.0 - material.metallic);
    g_f0 = mix(vec3(0.04), material.color, material.metallic);

    // A highlight narrower than a pixel would sparkle, so curvature widens it.
    vec3 bend_x = dFdx(g_normal), bend_y = dFdy(g_normal);
    float alpha = g_material.roughness * g_material.roughness;
    g_alpha_squared = min(alpha * alpha + min(0.3 * (dot(bend_x, bend_x) + dot(bend_y, bend_y)), 0.1), 1.0);

    // Light that bounces more than once between microfacets is missing from GGX; the gain puts it back.
    vec2 split = split_sum(g_n_dot_v, g_material.roughness);
    g_energy_gain = 1.0 + g_f0 * (1.0 / (split.x + split.y) - 1.0);
    g_specular_albedo = (g_f0 * split.x + split.y) * g_energy_gain;
}

// GGX with height-correlated masking, times pi, since a light's intensity is already divided by it.
float specular_lobe(float n_dot_l, float n_dot_h)
{
    float a2 = g_alpha_squared, spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(g_n_dot_v * g_n_dot_v * (1.0 - a2) + a2) + g_n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
    return 0.5 * a2 / (spread * spread * masking);
}

vec3 reflect_light(vec3 direction)
{
    float n_dot_l = max(dot(g_material.normal, direction), 0.0);
    vec3 halfway = direction + g_view;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float grazing = 1.0 - clamp(dot(g_view, halfway), 0.0, 1.0), squared = grazing * grazing;
    float edge = squared * squared * grazing;
    vec3 specular = (g_f0 + (1.0 - g_f0) * edge) * g_energy_gain * specular_lobe(n_dot_l, clamp(dot(g_material.normal, halfway), 0.0, 1.0));
    return (g_diffuse_color * (0.96 - 0.96 * edge) + specular) * n_dot_l;
}

vec3 reflect_surroundings()
{
    // A rough lobe leans from the mirror direction toward the normal.
    float alpha = g_material.roughness * g_material.roughness;
    vec3 lobe = mix(reflect(-g_view, g_material.normal), g_material.normal, alpha * alpha);
    vec3 specular = g_specular_albedo * surrounding_specular(normalize(lobe), g_material.roughness);
    vec3 diffuse = g_diffuse_color * (1.0 - g_specular_albedo) * surrounding_diffuse(g_material.normal);
    return (diffuse + specular) * g_material.occlusion + g_material.emission;
}

#elif defined(LIT)
Material g_material;

void begin_shading(Material material)
{
    g_material = material;
}

vec3 reflect_light(vec3 direction)
{
    return g_material.color * max(dot(g_material.normal, direction), 0.0);
}

vec3 reflect_surroundings()
{
    return g_material.color * surrounding_diffuse(g_material.normal) * g_material.occlusion + g_material.emission;
}
#endif
