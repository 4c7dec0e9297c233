// KHR_materials_sheen: fibres that stand up from cloth and catch the light at its edges.
#ifdef SHEEN
uniform vec3 u_sheen_color;
uniform float u_sheen_roughness;

struct Sheen {
    vec3 color;
    float roughness;
    float albedo; // from where it is seen
    float passed; // the share of light that reaches the cloth under it
};

// The integral of Estevez and Kulla's lobe: a least-squares fit, with a root mean square error of 0.011.
float sheen_albedo(float n_dot_v, float roughness)
{
    float squared = n_dot_v * n_dot_v;
    float stops = 2.573 * squared - 1.312 + roughness * (1.052 - 1.956 * n_dot_v)
                  + (0.223 - n_dot_v * (1.86 + 1.285 * squared)) / roughness;
    return min(exp2(stops), 1.0);
}

Sheen read_sheen(Point point)
{
    vec3 color = u_sheen_color;
    float roughness = u_sheen_roughness;
#ifdef SHEEN_COLOR_TEXEL
    color *= SHEEN_COLOR_TEXEL.rgb;
#endif
#ifdef SHEEN_ROUGHNESS_TEXEL
    roughness *= SHEEN_ROUGHNESS_TEXEL.a;
#endif
    return Sheen(color, max(roughness, 0.07), 0.0, 1.0);
}

Sheen seen_sheen(Sheen sheen, float n_dot_v)
{
    float albedo = sheen_albedo(n_dot_v, sheen.roughness);
    return Sheen(sheen.color, sheen.roughness, albedo, 1.0 - largest(sheen.color) * albedo);
}

// Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility, which is near theirs and cheaper.
vec3 sheen_light(Sheen sheen, vec3 under, float n_dot_v, float n_dot_l, float n_dot_h_squared)
{
    float exponent = 0.5 / (sheen.roughness * sheen.roughness);
    float fibres = (1.0 + exponent) * pow(max(1.0 - n_dot_h_squared, 1e-6), exponent);
    return under * sheen.passed + sheen.color * (fibres * n_dot_l / (4.0 * mix(n_dot_l, 1.0, n_dot_v)));
}

// The lobe is so wide that the light of a matte surface stands in for it.
vec3 sheen_surroundings(Sheen sheen, vec3 under, vec3 matte_light)
{
    return under * sheen.passed + sheen.color * sheen.albedo * matte_light;
}
#endif
