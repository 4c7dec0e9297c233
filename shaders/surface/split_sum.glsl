// What height-correlated GGX with Schlick's Fresnel reflects of a uniform environment: f0 * x + y.
// Both are least-squares fits to the integral, within 0.01 of it but for the last 6 degrees before grazing.
vec2 split_sum(float n_dot_v, float roughness)
{
    float c = clamp(n_dot_v, 1e-4, 1.0), alpha = roughness * roughness;

    // The share that microfacets hide depends mostly on how the roughness compares with the cosine.
    float t = alpha / (alpha + c);
    vec4 terms = vec4(-0.0623, 2.3924, -4.8708, 2.5782)
                 + alpha * (vec4(-1.775, 4.9237, -4.1738, 0.9736)
                            + alpha * (vec4(14.951, -44.244, 47.9953, -18.6566)
                                       + alpha * vec4(-6.9493, 20.3751, -21.3469, 7.9118)));
    float albedo = min(1.0 - t * (terms.x + t * (terms.y + t * (terms.z + t * terms.w))), 1.0);

    // The mean of Fresnel's weight over the lobe, which is exact for a mirror.
    float g = 1.0 - c, g2 = g * g;
    float above = g2 * g2 * g + alpha * (4.36929 + c * (3.66108 * c - 8.15647) + alpha * (1.96114 * c - 1.59773));
    float below = 1.0 + alpha * (13.92027 + c * (215.60768 * c - 77.71652) + alpha * (99.66315 - 58.71483 * c));
    float fresnel = max(above / below, 0.0);
    return albedo * vec2(1.0 - fresnel, fresnel);
}
