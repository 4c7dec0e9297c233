// How a material gives light back toward the eye. It reads no texture and takes no derivative.
#include "surface/surroundings.glsl"

// What is the same for every light.
struct Brdf {
    Material material;
    vec3 view;
    vec3 diffuse_color, transmittance;
#ifdef STANDARD
    Fresnel fresnel;
    vec2 dielectric; // f0 and f90 of the part that is not metal, in its strongest channel
    vec3 specular_albedo, energy_gain;
    float n_dot_v, alpha_squared, dielectric_albedo;
#endif
};

#ifdef STANDARD
void prepare_base_layer(Material material, inout Brdf brdf)
{
    brdf.dielectric = vec2(largest(material.dielectric.f0), material.dielectric.f90);
    brdf.fresnel = Fresnel(mix(material.dielectric.f0, material.color.rgb, material.metallic),
                           mix(material.dielectric.f90, 1.0, material.metallic));
#ifdef IRIDESCENCE
    vec3 film = film_f0(material.film, brdf.n_dot_v, brdf.fresnel.f0);
    brdf.fresnel = Fresnel(mix(brdf.fresnel.f0, film, material.film.amount), mix(brdf.fresnel.f90, 1.0, material.film.amount));
    brdf.dielectric = mix(brdf.dielectric, vec2(largest(film), 1.0), material.film.amount);
#endif
    // Light that bounces more than once between microfacets is missing from GGX; the gain puts it back.
    vec2 split = split_sum(brdf.n_dot_v, material.roughness);
    float missing = 1.0 / (split.x + split.y) - 1.0;
    brdf.energy_gain = 1.0 + brdf.fresnel.f0 * missing;
    brdf.specular_albedo = (brdf.fresnel.f0 * split.x + brdf.fresnel.f90 * split.y) * brdf.energy_gain;
    brdf.dielectric_albedo = dot(brdf.dielectric, split) * (1.0 + brdf.dielectric.x * missing);
    brdf.diffuse_color = material.color.rgb * (1.0 - material.metallic);
}

Brdf prepare_brdf(Point point, Material material)
{
    material.roughness = clamp(material.roughness, LEAST_ROUGHNESS, 1.0);
    Brdf brdf;
    brdf.view = point.view;
    brdf.n_dot_v = view_cosine(material.normal, point.view);
    brdf.alpha_squared = filtered_alpha_squared(material.roughness, point.curvature);
    prepare_base_layer(material, brdf);
    float passed = 1.0 - brdf.dielectric_albedo;
#ifdef SHEEN
    material.sheen = seen_sheen(material.sheen, brdf.n_dot_v);
    passed *= material.sheen.passed;
#endif
#ifdef CLEARCOAT
    passed *= 1.0 - material.coat.albedo;
#endif
#ifdef TRANSMISSION
    brdf.transmittance = brdf.diffuse_color * (passed * material.glass.amount) * material.glass.unabsorbed;
    brdf.diffuse_color *= 1.0 - material.glass.amount;
#else
    brdf.transmittance = vec3(0.0);
#endif
    brdf.material = material;
    return brdf;
}

vec3 reflect_light(Brdf brdf, vec3 direction)
{
    // It runs for every light, so what it can share between them is kept in terms of its own.
    vec3 between = direction + brdf.view, normal = brdf.material.normal;
    float squared = max(dot(between, between), 1e-12), facing = dot(normal, direction);
    vec3 halfway = between * inversesqrt(squared);
    float n_dot_l = max(facing, 0.0), rise = max(facing + dot(normal, brdf.view), 0.0);
    float n_dot_h_squared = min(rise * rise / squared, 1.0), edge = fresnel_weight(0.5 * sqrt(squared));
#ifdef ANISOTROPY
    float lobe = grain_lobe(brdf.material.grain, normal, brdf.alpha_squared, brdf.view, direction, halfway);
#else
    float lobe = specular_lobe(brdf.alpha_squared, brdf.n_dot_v, n_dot_l, n_dot_h_squared);
#endif
    vec3 head_on = brdf.fresnel.f0 * brdf.energy_gain, to_grazing = (brdf.fresnel.f90 - brdf.fresnel.f0) * brdf.energy_gain;
    float passed = (1.0 - brdf.dielectric.x) - (brdf.dielectric.y - brdf.dielectric.x) * edge;
    vec3 light = brdf.diffuse_color * (passed * n_dot_l) + (head_on + to_grazing * edge) * (lobe * n_dot_l);
#ifdef SHEEN
    light = sheen_light(brdf.material.sheen, light, brdf.n_dot_v, n_dot_l, n_dot_h_squared);
#endif
#ifdef CLEARCOAT
    light = coat_light(brdf.material.coat, light, direction, halfway, edge);
#endif
    return light;
}

// A map's occlusion is that of the whole sky. A narrow lobe that looks straight out escapes more of it
// (Lagarde and de Rousiers, 2014).
float specular_occlusion(Brdf brdf)
{
#ifdef OCCLUSION_TEXEL
    float open = brdf.material.occlusion;
    return clamp(pow(brdf.n_dot_v + open, exp2(-16.0 * brdf.material.roughness - 1.0)) - 1.0 + open, 0.0, 1.0);
#else
    return 1.0;
#endif
}

vec3 reflect_surroundings(Brdf brdf, Surroundings around)
{
    float open = brdf.material.occlusion;
    vec3 light = brdf.diffuse_color * around.matte * ((1.0 - brdf.dielectric_albedo) * open)
                 + brdf.specular_albedo * around.mirrored * specular_occlusion(brdf);
#ifdef SHEEN
    light = sheen_surroundings(brdf.material.sheen, light, around.matte * open);
#endif
    light += brdf.material.emission;
#ifdef CLEARCOAT
    light = mix(light, around.coat_mirrored * open, brdf.material.coat.albedo);
#endif
    return light;
}

#else
Brdf prepare_brdf(Point point, Material material)
{
    return Brdf(material, point.view, material.color.rgb, vec3(0.0));
}

vec3 reflect_light(Brdf brdf, vec3 direction)
{
    return brdf.diffuse_color * max(dot(brdf.material.normal, direction), 0.0);
}

vec3 reflect_surroundings(Brdf brdf, Surroundings around)
{
    return brdf.diffuse_color * around.matte * brdf.material.occlusion + brdf.material.emission;
}
#endif
