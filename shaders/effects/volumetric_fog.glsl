#include "effects/lib/depth_aware.glsl"
#include "effects/lib/random.glsl"

uniform sampler2D fx_depth, fx_coarse;
uniform vec4 fx_coarse_map;
uniform vec2 fx_depth_scale;
uniform sampler2DShadow fx_shadow;
uniform mat4 fx_shadow_matrix;
uniform vec3 fx_sun_direction, fx_sun_light;
uniform float fx_frequency;
uniform vec3 fx_drift;

float fx_density_at(vec3 place)
{
    vec3 cell = place * fx_frequency + fx_drift;
    float patches = 2.0 * smoothstep(0.25, 0.75, 0.67 * smooth_noise(cell) + 0.33 * smooth_noise(cell.zxy * 2.3));
    return fx_density * exp(-fx_falloff * max(place.y - fx_height, 0.0)) * mix(1.0, patches, fx_noise);
}

float fx_sunlit(vec3 place)
{
#if fx_has_sun
    vec3 on_map = (fx_shadow_matrix * vec4(place, 1.0)).xyz;
    float lit = textureLod(fx_shadow, vec3(on_map.xy, min(on_map.z, 1.0)), 0.0);
    return clamp(on_map.xy, 0.0, 1.0) == on_map.xy ? lit : 1.0;
#else
    return 0.0;
#endif
}

// Henyey and Greenstein's, scaled so that its mean is 1.
float fx_phase(vec3 view)
{
    float g = fx_anisotropy, spread = 1.0 + g * g + 2.0 * g * dot(view, fx_sun_direction);
    return (1.0 - g * g) / (spread * sqrt(spread));
}

// r: the share of the ray's light that is the fog's. g: the same, counting sunlit fog only.
vec4 fx_march(vec2 uv)
{
    ivec2 pixel = pixel_of(uv);
    float depth = texelFetch(fx_depth, pixel, 0).r;
    vec3 stride = ray_step(uv_of(pixel)) * ((depth == 0.0 ? fx_distance : min(depth, fx_distance)) / float(fx_steps));
    vec3 place = ray_start(uv_of(pixel)) + stride * interleaved_offset();
    float metres = length(stride), clear = 1.0, sunlit = 0.0;
    for (int i = 0; i < fx_steps; i++) {
        float scattered = clear * (1.0 - exp(-fx_density_at(place) * metres));
        sunlit += scattered * fx_sunlit(place);
        clear -= scattered;
        place += stride;
    }
    return vec4(1.0 - clear, sunlit * fx_phase(normalize(ray_step(uv))), 0.0, depth_key(depth, fx_depth_scale));
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float key = depth_key(pixel.background ? 0.0 : pixel.depth, fx_depth_scale);
    vec2 fog = enlarge_by_depth(fx_coarse, fx_coarse_map, pixel.uv, key).rg * fx_color.a;
#if fx_has_sun
    vec3 light = mix(fog.rrr, fog.g * fx_sun_light, fx_shafts);
#else
    vec3 light = fog.rrr;
#endif
    return vec4(color.rgb * (1.0 - fog.r) + fx_color.rgb * light * color.a, color.a);
}
