// KHR_materials_clearcoat: a varnish of index 1.5 over everything else, emission included.
#ifdef CLEARCOAT
uniform float u_clearcoat, u_clearcoat_roughness, u_clearcoat_normal_scale;

struct Coat {
    vec3 normal;
    float amount, roughness, alpha_squared, n_dot_v;
    float albedo; // what it reflects, and so keeps from the layers under it
};

Coat g_coat;

void begin_coat()
{
    g_coat = Coat(g_normal, u_clearcoat, u_clearcoat_roughness, 0.0, 0.0, 0.0);
#ifdef CLEARCOAT_TEXEL
    g_coat.amount *= CLEARCOAT_TEXEL.r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_TEXEL
    g_coat.roughness *= CLEARCOAT_ROUGHNESS_TEXEL.g;
#endif
#ifdef CLEARCOAT_NORMAL_TEXEL
    mat3 frame = tangent_frame(g_normal, CLEARCOAT_NORMAL_UV);
    g_coat.normal = mapped_normal(frame, CLEARCOAT_NORMAL_TEXEL.xyz, u_clearcoat_normal_scale);
#endif
    g_coat.roughness = max(g_coat.roughness, LEAST_ROUGHNESS);
    g_coat.alpha_squared = filtered_alpha_squared(g_coat.roughness);
    g_coat.n_dot_v = view_cosine(g_coat.normal);
    g_coat.albedo = g_coat.amount * dot(split_sum(g_coat.n_dot_v, g_coat.roughness), vec2(0.04, 1.0));
}

vec3 coat_light(vec3 under, vec3 direction, vec3 halfway, float edge)
{
    float n_dot_l = max(dot(g_coat.normal, direction), 0.0), n_dot_h = clamp(dot(g_coat.normal, halfway), 0.0, 1.0);
    float lobe = specular_lobe(g_coat.alpha_squared, g_coat.n_dot_v, n_dot_l, n_dot_h);
    return under * (1.0 - g_coat.albedo) + g_coat.amount * mix(0.04, 1.0, edge) * lobe * n_dot_l;
}

vec3 coat_surroundings(vec3 under, vec3 matte_light, float occlusion)
{
    vec3 mirrored = mirrored_surroundings(g_coat.normal, g_coat.roughness, matte_light) * occlusion;
    return mix(under, mirrored, g_coat.albedo);
}
#endif
