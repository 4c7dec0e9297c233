// KHR_materials_clearcoat: a varnish of index 1.5 over everything else, emission included.
#ifdef CLEARCOAT
uniform float u_clearcoat, u_clearcoat_roughness, u_clearcoat_normal_scale;

struct Coat {
    vec3 normal;
    float amount, roughness, alpha_squared, n_dot_v;
    float albedo; // what it reflects, and so keeps from the layers under it
};

Coat read_coat(Point point)
{
    Coat coat = Coat(point.normal, u_clearcoat, u_clearcoat_roughness, 0.0, 0.0, 0.0);
#ifdef CLEARCOAT_TEXEL
    coat.amount *= CLEARCOAT_TEXEL.r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_TEXEL
    coat.roughness *= CLEARCOAT_ROUGHNESS_TEXEL.g;
#endif
#ifdef CLEARCOAT_NORMAL_TEXEL
    mat3 frame = tangent_frame(point, CLEARCOAT_NORMAL_UV);
    coat.normal = mapped_normal(frame, CLEARCOAT_NORMAL_TEXEL.xyz, u_clearcoat_normal_scale);
#endif
    coat.roughness = max(coat.roughness, LEAST_ROUGHNESS);
    coat.alpha_squared = filtered_alpha_squared(coat.roughness, point.curvature);
    coat.n_dot_v = view_cosine(coat.normal, point.view);
    coat.albedo = coat.amount * dot(split_sum(coat.n_dot_v, coat.roughness), vec2(0.04, 1.0));
    return coat;
}

vec3 coat_light(Coat coat, vec3 under, vec3 direction, vec3 halfway, float edge)
{
    float n_dot_l = max(dot(coat.normal, direction), 0.0), n_dot_h = clamp(dot(coat.normal, halfway), 0.0, 1.0);
    float lobe = specular_lobe(coat.alpha_squared, coat.n_dot_v, n_dot_l, n_dot_h * n_dot_h);
    return under * (1.0 - coat.albedo) + coat.amount * mix(0.04, 1.0, edge) * lobe * n_dot_l;
}
#endif
