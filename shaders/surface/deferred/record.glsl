// What varyings.glsl declares, worked out for this pixel from a triangle's record. See triangle_table.c.
#include "surface/canvas.glsl"
#include "surface/deferred/table.glsl"

uniform sampler2D u_records;

vec3 v_position, v_normal;
vec4 v_covered_position, v_item_color, v_item, v_tangent, v_color;
vec2 v_uv0, v_uv1, v_uv2, v_uv3;
vec3 g_finish; // metallic, roughness, and 0 for a surface with no gloss
bool g_is_front, g_is_hidden;

int g_flags; // the lower bits are plainer.glsl's
const int IS_GLOSSY = 32, IS_FRONT = 64, TAKES_FOG_OF_WAR = 128;

bool has_flag(int flag)
{
    return (g_flags & flag) != 0;
}

// In xyz; and in w, what the other planes' values there are multiplied by.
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
    // Each is named by constants, so none of this is left to do at run time.
    vec4 texels[RECORD_TEXELS];
    for (int i = 0; i < RECORD_TEXELS; i++)
        texels[i] = table_texel(u_records, index, RECORD_TEXELS, i);
#define NUMBER(at) texels[(at) / 4][(at) % 4]
#define THREE(at) vec3(NUMBER(at), NUMBER((at) + 1), NUMBER((at) + 2))
#define VALUE(at) (dot(THREE(at), vec3(center, 1.0)) * place.w)
#define TWO_VALUES(at) vec2(VALUE(at), VALUE((at) + 3))
#define THREE_VALUES(at) vec3(TWO_VALUES(at), VALUE((at) + 6))
    v_item_color = vec4(THREE(0), 1.0);
    g_flags = int(NUMBER(5));
    v_item = vec4(0.0, 0.0, 0.0, has_flag(TAKES_FOG_OF_WAR) ? 1.0 : -1.0);
    g_finish = vec3(NUMBER(3), NUMBER(4), has_flag(IS_GLOSSY));
    g_is_front = has_flag(IS_FRONT);
    vec4 place = position_on(THREE(6), center);
    v_position = place.xyz;
    v_covered_position = vec4(position_on(THREE(6), covered).xyz, 1.0);
    v_normal = THREE_VALUES(9);
#ifdef TANGENT_AT
    v_tangent = vec4(THREE_VALUES(TANGENT_AT), VALUE(TANGENT_AT + 9));
#endif
#ifdef COLOR_AT
    v_color = vec4(THREE_VALUES(COLOR_AT), 1.0);
#endif
#ifdef UV0_AT
    v_uv0 = TWO_VALUES(UV0_AT);
#endif
#ifdef UV1_AT
    v_uv1 = TWO_VALUES(UV1_AT);
#endif
#ifdef UV2_AT
    v_uv2 = TWO_VALUES(UV2_AT);
#endif
#ifdef UV3_AT
    v_uv3 = TWO_VALUES(UV3_AT);
#endif
#ifdef UV_OFFSET_AT
    v_item.xy = vec2(NUMBER(UV_OFFSET_AT), NUMBER(UV_OFFSET_AT + 1));
#endif
}
