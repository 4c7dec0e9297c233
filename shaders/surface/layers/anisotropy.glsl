// KHR_materials_anisotropy: grooves that stretch reflections, as on brushed metal.
#ifdef ANISOTROPY
uniform float u_anisotropy, u_anisotropy_rotation;

struct Grain {
    mat3 frame; // the way that reflections stretch, the way across it, and the normal
    float strength;
    vec2 alpha; // along those two ways
};

Grain g_grain;

void begin_grain(vec3 normal, float alpha_squared)
{
    vec2 way = vec2(cos(u_anisotropy_rotation), sin(u_anisotropy_rotation));
    float strength = u_anisotropy;
#ifdef ANISOTROPY_TEXEL
    vec3 texel = ANISOTROPY_TEXEL.rgb;
    way = mat2(way, -way.y, way.x) * (texel.rg * 2.0 - 1.0 + 1e-6);
    strength *= texel.b;
#endif
#if defined(NORMAL_UV)
    mat3 frame = tangent_frame(g_normal, NORMAL_UV);
#elif defined(ANISOTROPY_UV)
    mat3 frame = tangent_frame(g_normal, ANISOTROPY_UV);
#else
    mat3 frame = tangent_frame(g_normal, v_uv0);
#endif
    vec3 across = normalize(cross(normal, frame * vec3(way, 0.0)) + 1e-12);
    float alpha = sqrt(alpha_squared);
    g_grain = Grain(mat3(cross(across, normal), across, normal), strength, vec2(mix(alpha, 1.0, strength * strength), alpha));
}

float grain_lobe(vec3 direction, vec3 halfway, float n_dot_v, float n_dot_l)
{
    vec3 facet = halfway * g_grain.frame / vec3(g_grain.alpha, 1.0);
    float spread = max(dot(facet, facet), 1e-3);
    float masking = n_dot_l * length(vec3((g_view * g_grain.frame).xy * g_grain.alpha, n_dot_v))
                    + n_dot_v * length(vec3((direction * g_grain.frame).xy * g_grain.alpha, n_dot_l));
    return 0.5 / max(g_grain.alpha.x * g_grain.alpha.y * spread * spread * masking, 1e-9);
}

// One lookup cannot stretch, but a groove acts like a cylinder, whose normal turns toward the viewer.
vec3 grain_normal(float roughness)
{
    vec3 groove = g_grain.frame[1];
    vec3 facing = normalize(g_view - groove * dot(groove, g_view) + 1e-6 * g_grain.frame[2]);
    float plain = 1.0 - g_grain.strength * (1.0 - roughness);
    return normalize(mix(facing, g_grain.frame[2], plain * plain * plain * plain));
}
#endif
