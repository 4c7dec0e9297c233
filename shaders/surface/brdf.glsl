// How a material gives light back. begin_shading() comes first; the two reflect functions use what it set.
#include "surface/material.glsl"

#ifdef LIT
Material g_material;
#endif

#if defined(STANDARD)
uniform float u_ior, u_specular;
uniform vec3 u_specular_color;

#include "surface/layers/microfacets.glsl"
#include "surface/layers/anisotropy.glsl"
#include "surface/layers/clearcoat.glsl"
#include "surface/layers/glass.glsl"
#include "surface/layers/iridescence.glsl"
#include "surface/layers/sheen.glsl"

// The reflectance head on and at grazing.
struct Fresnel {
    vec3 f0;
    float f90;
};

Fresnel g_fresnel;
vec2 g_dielectric; // the same two for the part that is not metal, in its strongest channel
vec3 g_diffuse_color, g_specular_albedo, g_energy_gain;
float g_n_dot_v, g_alpha_squared, g_dielectric_albedo;

Fresnel dielectric_fresnel()
{
#if defined(SPECULAR_GLOSSINESS)
    Fresnel fresnel = Fresnel(u_specular_color, 1.0);
#ifdef SPECULAR_GLOSSINESS_TEXEL
    fresnel.f0 *= SPECULAR_GLOSSINESS_TEXEL.rgb;
#endif
    return fresnel;
#elif defined(SPECULAR)
    float amplitude = (u_ior - 1.0) / (u_ior + 1.0), strength = u_specular;
    vec3 f0 = amplitude * amplitude * u_specular_color;
#ifdef SPECULAR_COLOR_TEXEL
    f0 *= SPECULAR_COLOR_TEXEL.rgb;
#endif
#ifdef SPECULAR_TEXEL
    strength *= SPECULAR_TEXEL.a;
#endif
    return Fresnel(min(f0, 1.0) * strength, strength);
#else
    return Fresnel(vec3(0.04), 1.0);
#endif
}

void begin_base_layer()
{
    Fresnel dielectric = dielectric_fresnel();
    g_dielectric = vec2(largest(dielectric.f0), dielectric.f90);
    g_fresnel = Fresnel(mix(dielectric.f0, g_material.color, g_material.metallic),
                        mix(dielectric.f90, 1.0, g_material.metallic));
#ifdef IRIDESCENCE
    vec4 film = film_f0(g_n_dot_v, g_fresnel.f0);
    g_fresnel = Fresnel(mix(g_fresnel.f0, film.rgb, film.a), mix(g_fresnel.f90, 1.0, film.a));
    g_dielectric = mix(g_dielectric, vec2(largest(film.rgb), 1.0), film.a);
#endif
    // Light that bounces more than once between microfacets is missing from GGX; the gain puts it back.
    vec2 split = split_sum(g_n_dot_v, g_material.roughness);
    float missing = 1.0 / (split.x + split.y) - 1.0;
    g_energy_gain = 1.0 + g_fresnel.f0 * missing;
    g_specular_albedo = (g_fresnel.f0 * split.x + g_fresnel.f90 * split.y) * g_energy_gain;
    g_dielectric_albedo = dot(g_dielectric, split) * (1.0 + g_dielectric.x * missing);
    g_diffuse_color = g_material.color * (1.0 - g_material.metallic);
}

void begin_shading(Material material)
{
    g_material = material;
    g_material.roughness = clamp(material.roughness, LEAST_ROUGHNESS, 1.0);
    g_view = toward_viewer();
    g_n_dot_v = view_cosine(material.normal);
    g_alpha_squared = filtered_alpha_squared(g_material.roughness);
    begin_base_layer();
    float passed = 1.0 - g_dielectric_albedo;
#ifdef ANISOTROPY
    begin_grain(material.normal, g_alpha_squared);
#endif
#ifdef SHEEN
    begin_sheen(g_n_dot_v);
    passed *= g_sheen.passed;
#endif
#ifdef CLEARCOAT
    begin_coat();
    passed *= 1.0 - g_coat.albedo;
#endif
#ifdef TRANSMISSION
    g_diffuse_color *= begin_glass(g_diffuse_color * passed, material.normal, material.roughness);
#endif
}

vec3 reflect_light(vec3 direction)
{
    vec3 halfway = direction + g_view;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float n_dot_l = max(dot(g_material.normal, direction), 0.0);
    float n_dot_h = clamp(dot(g_material.normal, halfway), 0.0, 1.0);
    float edge = fresnel_weight(clamp(dot(g_view, halfway), 0.0, 1.0));
#ifdef ANISOTROPY
    float lobe = grain_lobe(direction, halfway, g_n_dot_v, n_dot_l);
#else
    float lobe = specular_lobe(g_alpha_squared, g_n_dot_v, n_dot_l, n_dot_h);
#endif
    vec3 specular = mix(g_fresnel.f0, vec3(g_fresnel.f90), edge) * g_energy_gain * lobe;
    vec3 light = (g_diffuse_color * (1.0 - mix(g_dielectric.x, g_dielectric.y, edge)) + specular) * n_dot_l;
#ifdef SHEEN
    light = sheen_light(light, g_n_dot_v, n_dot_l, n_dot_h);
#endif
#ifdef CLEARCOAT
    light = coat_light(light, direction, halfway, edge);
#endif
    return light;
}

// A map's occlusion is that of the whole sky. A narrow lobe that looks straight out escapes more of it
// (Lagarde and de Rousiers, 2014).
float specular_occlusion()
{
#ifdef OCCLUSION_TEXEL
    float open = g_material.occlusion;
    return clamp(pow(g_n_dot_v + open, exp2(-16.0 * g_material.roughness - 1.0)) - 1.0 + open, 0.0, 1.0);
#else
    return 1.0;
#endif
}

vec3 reflect_surroundings()
{
    vec3 matte = surrounding_diffuse(g_material.normal);
#ifdef ANISOTROPY
    vec3 mirrored = mirrored_surroundings(grain_normal(g_material.roughness), g_material.roughness, matte);
#else
    vec3 mirrored = mirrored_surroundings(g_material.normal, g_material.roughness, matte);
#endif
    vec3 light = g_diffuse_color * matte * ((1.0 - g_dielectric_albedo) * g_material.occlusion)
                 + g_specular_albedo * mirrored * specular_occlusion();
#ifdef SHEEN
    light = sheen_surroundings(light, matte * g_material.occlusion);
#endif
    light += g_material.emission;
#ifdef CLEARCOAT
    light = coat_surroundings(light, matte, g_material.occlusion);
#endif
    return light;
}

#elif defined(LIT)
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
