// Paints the decals that this tile of the canvas lists. See decal_tables.c for the tables.
#include "common/texels.glsl"

#ifdef DECALS
uniform sampler2D u_decal_rows, u_decal_atlas;
uniform usampler2D u_decal_tiles, u_decal_entries;
uniform int u_decal_tile_shift;
uniform float u_decal_edge_pixels;
uniform float u_queue; // of the surface

const uint LIST_WIDTH = 2048u;
const float FADE_RADIANS = radians(10.0);

vec4 decal_level(vec4 rect, vec2 uv, int level)
{
    ivec2 whole = ivec2(rect.zw);
    vec2 size = vec2(whole >> level);
    vec2 corner = level == 0 ? vec2(0.0) : vec2(whole.x, whole.y - (whole.y >> max(level - 1, 0)));
    vec2 texel = rect.xy + corner + clamp(uv * size, vec2(0.5), size - 0.5);
    return textureLod(u_decal_atlas, texel / vec2(textureSize(u_decal_atlas, 0)), 0.0);
}

// The level comes from the receiver's own triangle, so there is no seam where depth jumps.
vec4 decal_texel(vec4 rect, vec2 uv, vec2 uv_dx, vec2 uv_dy)
{
    vec2 along_x = uv_dx * rect.zw, along_y = uv_dy * rect.zw;
    float wanted = 0.5 * log2(max(max(dot(along_x, along_x), dot(along_y, along_y)), 1.0));
    int last = findMSB(int(max(min(rect.z, rect.w), 1.0))), level = min(int(wanted), last);
    vec4 texel = mix(decal_level(rect, uv, level), decal_level(rect, uv, min(level + 1, last)), fract(wanted));
    return rect.z > 0.0 ? texel : vec4(1.0);
}

#ifdef GLOSSY_DECALS
// The glossy decals at a point as one material, with each member times `cover`.
struct Gloss {
    vec3 color;
    float roughness, metallic, cover;
};

// What a light adds to a matte surface that keeps `1 - albedo` of it.
vec3 highlight(Point point, Light light, vec3 diffuse, float albedo, vec3 f0, vec3 gain, float alpha_squared)
{
    vec3 halfway = normalize(light.direction + point.view + 1e-9);
    float n_dot_l = max(dot(point.normal, light.direction), 0.0), edge = fresnel_weight(clamp(dot(point.view, halfway), 0.0, 1.0));
    float n_dot_h = clamp(dot(point.normal, halfway), 0.0, 1.0);
    float lobe = specular_lobe(alpha_squared, view_cosine(point.normal, point.view), n_dot_l, n_dot_h * n_dot_h);
    return (diffuse * (albedo - mix(0.04, 1.0, edge)) + mix(f0, vec3(1.0), edge) * gain * lobe) * n_dot_l * light.color * light.unblocked;
}

// The base layer of brdf.glsl, whatever layers the surface under it has.
vec3 shade_gloss(Point point, Gloss gloss, vec3 matte_light)
{
    float scale = 1.0 / max(gloss.cover, 1e-6), metallic = gloss.metallic * scale;
    float roughness = clamp(gloss.roughness * scale, LEAST_ROUGHNESS, 1.0);
    float alpha_squared = filtered_alpha_squared(roughness, point.curvature);
    vec3 diffuse = gloss.color * (scale * (1.0 - metallic)), f0 = mix(vec3(0.04), gloss.color * scale, metallic);
    vec2 split = split_sum(view_cosine(point.normal, point.view), roughness);
    float missing = 1.0 / (split.x + split.y) - 1.0, albedo = (0.04 * split.x + split.y) * (1.0 + 0.04 * missing);
    vec3 gain = 1.0 + f0 * missing;
    vec3 light = diffuse * matte_light * (1.0 - albedo)
                 + (f0 * split.x + split.y) * gain
                       * mirrored_surroundings(point.view, point.normal, roughness, surrounding_diffuse(point.normal));
#define ADD_HIGHLIGHT(incoming) light += highlight(point, incoming, diffuse, albedo, f0, gain, alpha_squared)
    EACH_LIGHT(ADD_HIGHLIGHT)
    return to_display(light) * gloss.cover;
}
#endif

// All of them together, premultiplied. `matte_light` is what a white lambert surface would give back here.
vec4 paint_decals(Point point, vec3 matte_light, float shadow)
{
    ivec2 tile = min(ivec2(canvas_pixel()) >> u_decal_tile_shift, textureSize(u_decal_tiles, 0) - 1);
    uvec2 span = texel_at(u_decal_tiles, tile).xy;
    vec4 paint = vec4(0.0);
#ifdef GLOSSY_DECALS
    Gloss gloss = Gloss(vec3(0.0), 0.0, 0.0, 0.0);
#endif
    // llvmpipe runs a loop's body once more after a test at its top has failed, so the test is at the bottom.
    do {
        int row = int(texel_at(u_decal_entries, ivec2(span.x % LIST_WIDTH, span.x / LIST_WIDTH)).x);
        mat3x4 to_local = mat3x4(texel_at(u_decal_rows, ivec2(0, row)), texel_at(u_decal_rows, ivec2(1, row)),
                                 texel_at(u_decal_rows, ivec2(2, row)));
        vec4 color = texel_at(u_decal_rows, ivec2(3, row)), shading = texel_at(u_decal_rows, ivec2(5, row));
        vec3 local = vec4(point.position, 1.0) * to_local;
        vec3 local_dx = vec4(point.along_x, 0.0) * to_local, local_dy = vec4(point.along_y, 0.0) * to_local;
#ifdef DECAL_TEXTURES
        color *= decal_texel(texel_at(u_decal_rows, ivec2(4, row)), local.xz + 0.5, local_dx.xz, local_dy.xz);
#endif
        vec3 edge = max(max(abs(local_dx), abs(local_dy)) * u_decal_edge_pixels, 1e-6);
        vec3 inside = clamp((0.5 - abs(local)) / edge + 0.5, 0.0, 1.0);
        float tilt = acos(clamp(dot(point.normal, normalize(to_local[1].xyz)), -1.0, 1.0));
        float alpha = color.a * inside.x * inside.y * inside.z * clamp(shading.x - tilt / FADE_RADIANS, 0.0, 1.0);
        vec3 light = shading.y > 0.0 ? to_display(color.rgb * matte_light) : color.rgb * (1.0 - shading.z * shadow);
        vec4 reach = texel_at(u_decal_rows, ivec2(6, row));
#ifdef CHOOSY_DECALS
        alpha = point.item_index >= reach.x && point.item_index < reach.y && u_queue <= reach.z ? alpha : 0.0;
#endif
#ifdef GLOSSY_DECALS
        // A glossy decal leaves black in the paint, and gets its light afterwards.
        float is_glossy = step(1.5, shading.y), share = span.x < span.y && alpha > 0.0 ? alpha : 0.0;
        light *= 1.0 - is_glossy;
        gloss = Gloss(mix(gloss.color, color.rgb * is_glossy, share), mix(gloss.roughness, shading.w * is_glossy, share),
                      mix(gloss.metallic, reach.w * is_glossy, share), mix(gloss.cover, is_glossy, share));
#endif
        paint = span.x < span.y && alpha > 0.0 ? mix(paint, vec4(light, 1.0), alpha) : paint;
    } while (++span.x < span.y);
#ifdef GLOSSY_DECALS
    paint.rgb += shade_gloss(point, gloss, matte_light);
#endif
    return paint;
}
#endif
