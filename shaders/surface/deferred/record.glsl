// What varyings.glsl declares, worked out for this pixel from a triangle's record. See triangle_table.c.
#include "surface/canvas.glsl"
#include "surface/deferred/table.glsl"

uniform sampler2D u_records;
uniform float u_records_row;

vec3 v_position, v_normal, g_finish; // that last: metallic, roughness, and 0 for a surface with no gloss
vec4 v_covered_position, v_item_color, v_item, v_tangent, v_color;
vec2 v_uv0, v_uv1, v_uv2, v_uv3;
bool g_is_front, g_is_hidden;

int g_numbers_read;
int g_entry;
vec2 g_center;

// Each place is a constant, so the compiler fetches a texel once.
float next_number()
{
    int at = g_numbers_read++;
    return table_texel(u_records, u_records_row, g_entry, RECORD_TEXELS, at >> 2)[at & 3];
}

vec3 next_three()
{
    float x = next_number(), y = next_number();
    return vec3(x, y, next_number());
}

float next_value(float w)
{
    return dot(next_three(), vec3(g_center, 1.0)) * w;
}

vec2 next_two_values(float w)
{
    float x = next_value(w);
    return vec2(x, next_value(w));
}

vec3 next_three_values(float w)
{
    vec2 first = next_two_values(w);
    return vec3(first, next_value(w));
}

// In xyz; and what a plane's value there is multiplied by, in w.
vec4 position_on(vec3 depth_plane, vec2 pixel)
{
    float value = dot(depth_plane, vec3(pixel, 1.0));
#ifdef ORTHOGRAPHIC
    return vec4(u_ray_start * vec3(pixel / u_resolution, 1.0) + u_forward * value, 1.0);
#else
    return vec4(ray_step(pixel / u_resolution), 1.0) * (1.0 / value);
#endif
}

// `covered` is a place in the pixel that the triangle covers.
void read_record(int index, vec2 center, vec2 covered)
{
    g_center = center;
    g_numbers_read = 0;
    g_entry = index;
    vec3 depth_plane = next_three();
    vec4 place = position_on(depth_plane, center);
    v_position = place.xyz;
    v_covered_position = vec4(position_on(depth_plane, covered).xyz, 1.0);
    v_normal = next_three_values(place.w);
#ifdef HAS_TANGENTS
    v_tangent.xyz = next_three_values(place.w);
    v_tangent.w = next_value(place.w);
#endif
#ifdef HAS_COLORS
    v_color = vec4(next_three_values(place.w), 1.0);
#endif
#ifdef HAS_UV0
    v_uv0 = next_two_values(place.w);
#endif
#ifdef HAS_UV1
    v_uv1 = next_two_values(place.w);
#endif
#ifdef HAS_UV2
    v_uv2 = next_two_values(place.w);
#endif
#ifdef HAS_UV3
    v_uv3 = next_two_values(place.w);
#endif
    v_item_color = vec4(next_three(), 1.0);
    v_item = vec4(0.0, 0.0, 0.0, next_number());
    g_finish = next_three();
    g_is_front = next_number() > 0.0;
#if defined(HAS_UV0) || defined(HAS_UV1) || defined(HAS_UV2) || defined(HAS_UV3)
    v_item.x = next_number();
    v_item.y = next_number();
#endif
}
