// A lit material's values at this point, from its factors and textures.
#ifdef LIT
uniform float u_metallic, u_roughness, u_normal_scale, u_occlusion_strength;
uniform vec3 u_emissive;

struct Material {
    vec3 color;
    vec3 normal;
    float metallic, roughness, occlusion;
    vec3 emission;
};

// Columns: the way of increasing u, the way of decreasing v (up in the texture), and the normal.
mat3 tangent_frame(vec3 normal, vec2 uv)
{
#ifdef HAS_TANGENTS
    vec3 tangent = v_tangent.xyz - normal * dot(normal, v_tangent.xyz);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-20));
    vec3 bitangent = cross(normal, tangent) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
#ifdef DOUBLE_SIDED
    tangent = gl_FrontFacing ? tangent : -tangent;
#endif
#else
    vec2 along_x = dFdx(uv), along_y = dFdy(uv);
    float winding = along_x.x * along_y.y - along_x.y * along_y.x < 0.0 ? -1.0 : 1.0;
    vec3 tangent = (dFdx(v_position) * along_y.y - dFdy(v_position) * along_x.y) * winding;
    tangent -= normal * dot(normal, tangent);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-36));
    vec3 bitangent = cross(normal, tangent) * winding;
#ifdef DOUBLE_SIDED
    tangent = gl_FrontFacing ? tangent : -tangent;
    bitangent = gl_FrontFacing ? bitangent : -bitangent;
#endif
#endif
    return mat3(tangent, bitangent, normal);
}

vec3 mapped_normal(mat3 frame, vec3 texel, float scale)
{
    return normalize(frame * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
}

Material read_material(vec3 color, vec3 normal)
{
    Material material = Material(color, normal, u_metallic, u_roughness, 1.0, vec3(0.0));
#ifdef NORMAL_TEXEL
    material.normal = mapped_normal(tangent_frame(normal, NORMAL_UV), NORMAL_TEXEL.xyz, u_normal_scale);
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
#ifdef EMISSIVE_TEXEL
    material.emission *= EMISSIVE_TEXEL.rgb;
#endif
#endif
    return material;
}
#endif
