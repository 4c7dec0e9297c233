#include "effects/lib/height_fog.glsl"

uniform float fx_slope; // 1 / (end - start)

float fx_amount(Pixel pixel)
{
#if fx_mode_height
    vec3 start = ray_start(pixel.uv);
    return 1.0 - exp(-fx_density * air_along(pixel.position - start, start.y - fx_height, fx_falloff, pixel.background));
#else
#if fx_radial
    float z = distance(pixel.position, u_eye);
#else
    float z = max(pixel.depth, 0.0);
#endif
#if fx_mode_threshold
    return min(max((pixel.background ? 1.0 : z / u_far) - fx_threshold, 0.0) * fx_multiplier, 1.0);
#elif fx_mode_linear
    return pixel.background ? 1.0 : clamp((z - fx_start) * fx_slope, 0.0, 1.0);
#else
    float thickness = fx_density * (pixel.background ? 1e12 : z);
#if fx_mode_exponential_squared
    thickness *= thickness;
#endif
    return 1.0 - exp(-min(thickness, 30.0));
#endif
#endif
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    float amount = fx_amount(pixel) * fx_color.a;
#if !fx_affect_background
    amount = pixel.background ? 0.0 : amount;
#endif
    return vec4(mix(color.rgb, fx_color.rgb * color.a, amount), color.a);
}
