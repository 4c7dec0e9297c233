// A material's values at a point, from its factors and textures. No texture of it is read after this.
#include "common/view.glsl"
#include "surface/coverage.glsl"
#include "surface/layers/normal_maps.glsl"
#include "surface/layers/microfacets.glsl"
#include "surface/layers/anisotropy.glsl"
#include "surface/layers/clearcoat.glsl"
#include "surface/layers/glass.glsl"
#include "surface/layers/iridescence.glsl"
#include "surface/layers/sheen.glsl"

uniform float u_metallic, u_roughness, u_normal_scale, u_occlusion_strength, u_ior, u_specular;
uniform vec3 u_emissive, u_specular_color;

struct Material {
    vec4 color; // with straight alpha
    vec3 normal;
    float metallic, roughness, occlusion;
    vec3 emission;
    Fresnel dielectric; // of the part that is not metal
#ifdef ANISOTROPY
    Grain grain;
#endif
#ifdef CLEARCOAT
    Coat coat;
#endif
#ifdef TRANSMISSION
    Glass glass;
#endif
#ifdef IRIDESCENCE
    Film film;
#endif
#ifdef SHEEN
    Sheen sheen;
#endif
};

Fresnel read_dielectric(Point point)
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

void read_base_layer(Point point, inout Material material)
{
#ifdef DEFERRED
    material.metallic = g_finish.x;
    material.roughness = g_finish.y;
    material.dielectric = Fresnel(material.dielectric.f0 * g_finish.z, material.dielectric.f90 * g_finish.z);
#else
    material.metallic = u_metallic;
    material.roughness = u_roughness;
#endif
#ifdef NORMAL_TEXEL
    material.normal = mapped_normal(tangent_frame(point, NORMAL_UV), NORMAL_TEXEL.xyz, u_normal_scale);
#endif
#ifdef METALLIC_ROUGHNESS_TEXEL
    vec4 texel = METALLIC_ROUGHNESS_TEXEL;
    material.roughness *= texel.g;
    material.metallic *= texel.b;
#endif
#ifdef SPECULAR_GLOSSINESS_TEXEL
    material.roughness = 1.0 - (1.0 - material.roughness) * SPECULAR_GLOSSINESS_TEXEL.a;
#endif
#ifdef OCCLUSION_TEXEL
    material.occlusion = mix(1.0, OCCLUSION_TEXEL.r, u_occlusion_strength);
#endif
#ifdef EMISSIVE
    material.emission = u_emissive;
#endif
#ifdef EMISSIVE_TEXEL
    material.emission *= EMISSIVE_TEXEL.rgb;
#endif
}

#if defined(SURFACE_HOOK) || defined(LIGHT_HOOK)
#include "surface/hook_source.glsl"

Surface surface_for_hooks(Point point, Material material)
{
    return Surface(material.color, material.normal, material.metallic, material.roughness, material.emission,
                   u_eye + point.position, point.uvs[0], point.view);
}
#endif

#ifdef SURFACE_HOOK
// The hook sees the alpha before the alpha mode has had its say, and what it leaves is the point's from then on.
void call_surface_hook(inout Point point, inout Material material)
{
    Surface surface = surface_for_hooks(point, material);
    surface.color.a = point.item_color.a * base_pattern(point).a;
    user_surface(surface);
    point.item_color.a = clamp(surface.color.a, 0.0, 1.0);
    point.vertex_color.a = 1.0;
    material.color.rgb = clamp(surface.color.rgb, 0.0, 16384.0);
#ifdef ALPHA_BLEND
    material.color.a = point.item_color.a;
#endif
    material.normal = surface.normal * inversesqrt(max(dot(surface.normal, surface.normal), 1e-20));
    material.metallic = clamp(surface.metallic, 0.0, 1.0);
    material.roughness = clamp(surface.roughness, 0.0, 1.0);
    material.emission = clamp(surface.emissive, 0.0, 16384.0);
#ifndef LIT
    material.color.rgb += material.emission;
#endif
}
#endif

#include "surface/deferred/plainer.glsl"

Material read_material(inout Point point)
{
    Material material;
    material.color = base_color(point);
    material.normal = point.normal;
    material.metallic = 0.0;
    material.roughness = material.occlusion = 1.0;
    material.emission = vec3(0.0);
    material.dielectric = read_dielectric(point);
#ifdef LIT
    read_base_layer(point, material);
#endif
#ifdef SURFACE_HOOK
    call_surface_hook(point, material);
#endif
#ifdef ANISOTROPY
    material.grain = read_grain(point);
#endif
#ifdef CLEARCOAT
    material.coat = read_coat(point);
#endif
#ifdef TRANSMISSION
    material.glass = read_glass(point, u_ior);
#endif
#ifdef IRIDESCENCE
    material.film = read_film(point);
#endif
#ifdef SHEEN
    material.sheen = read_sheen(point);
#endif
#ifdef SOME_ARE_PLAINER
    make_plainer(point, material);
#endif
    return material;
}
