// Shadow lookups. Each gives the unblocked share of one light, whose vectors in u_shadows start at `at`:
//   0..2  the rows that take a position to the light's right, down and forward; for a cube, its place and side
//   3     stored depth = x * forward + y; in perspective, x / forward + y
//   then, for each map:
//         texels for a unit; the atlas texel of its axis (y, z); the penumbra's half width times x
//         the atlas texels that may be looked up: least (x, y) and greatest (z, w)
#ifdef SHADOW_VECTORS
uniform vec4 u_shadows[SHADOW_VECTORS];
uniform sampler2DShadow u_shadow_atlas;
uniform vec2 u_shadow_texel;
uniform float u_shadow_pull; // a part of a pixel, in metres for each metre from the eye; else just in metres

// The lookup starts this many texels off the surface. With the casters' polygon offset, that keeps a
// surface from shading itself, and is too little to open a gap under an object.
const float NORMAL_OFFSET = 0.75;
const float STEEPEST = 8.0; // slope of a receiver that the filter follows
const int MOST_TAPS = 4;

// A pixel's centre can be past the edge of its triangle, and inside a wall. A little nearer the eye, it is not.
vec3 shaded_position()
{
    return v_position + (u_viewer.xyz - v_position * u_viewer.w) * u_shadow_pull;
}

// Along the surface, from the pixel's centre to one of two opposite places in it.
vec3 across_pixel()
{
    return 0.15 * dFdx(v_position) + 0.25 * dFdy(v_position);
}

// Shortens a step of texels so that it stays within a map's border.
vec3 limited(vec3 step)
{
    return step * (3.0 / max(max(abs(step.x), abs(step.y)), 3.0));
}

bool is_within(vec2 texel, vec4 rect)
{
    return texel.x >= rect.x && texel.y >= rect.y && texel.x <= rect.z && texel.y <= rect.w;
}

float shadow_tap(vec2 texel, float depth)
{
    return texture(u_shadow_atlas, vec3(texel * u_shadow_texel, min(depth, 1.0)));
}

// A smooth kernel over (2 * taps)^2 texels: each bilinear tap is placed to weigh its four texels rightly.
// Each compares with the depth that the receiver's plane has there, which changes by `slope` a texel.
// The sharpest is two taps, which antialias the edge: `across` is their texels and depth to each side.
float filter_shadow(vec2 texel, float depth, vec2 slope, float radius, int taps, vec3 across)
{
    if (taps == 1)
        return 0.5 * (shadow_tap(texel - across.xy, depth - across.z) + shadow_tap(texel + across.xy, depth + across.z));
    float narrowness = 1.0 / clamp(radius, 1.0, float(taps));
    vec2 first = floor(texel - 0.5) + 1.5 - float(taps) - texel, total = vec2(0.0);
    vec2 offsets[MOST_TAPS], weights[MOST_TAPS];
    for (int i = 0; i < taps; i++) {
        vec2 left = first + float(2 * i);
        vec4 reach = vec4(left, left + 1.0) * narrowness, pair = max(1.0 - reach * reach, 0.0);
        weights[i] = pair.xy + pair.zw;
        offsets[i] = left + pair.zw / max(weights[i], 1e-9);
        total += weights[i];
    }
    float blocked = 0.0;
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            vec2 offset = vec2(offsets[x].x, offsets[y].y);
            blocked += weights[x].x * weights[y].y * (1.0 - shadow_tap(texel + offset, depth + dot(offset, slope)));
        }
    }
    return 1.0 - blocked / (total.x * total.y);
}

vec3 to_light_space(int at, vec4 vector)
{
    return vec3(dot(u_shadows[at], vector), dot(u_shadows[at + 1], vector), dot(u_shadows[at + 2], vector));
}

float cascade_shadow(int at, int cascades, int taps)
{
    vec3 point = to_light_space(at, vec4(shaded_position(), 1.0)), normal = to_light_space(at, vec4(g_normal, 0.0));
    vec4 map = u_shadows[at + 4];
    bool is_covered = is_within(point.xy * map.x + map.yz, u_shadows[at + 5]);
    for (int i = 1; i < cascades; i++) {
        vec4 finer = u_shadows[at + 4 + 2 * i];
        map = is_within(point.xy * finer.x + finer.yz, u_shadows[at + 5 + 2 * i]) ? finer : map;
    }
    float texel_size = 1.0 / map.x;
    point += normal * (NORMAL_OFFSET * texel_size);
    vec2 to_depth = u_shadows[at + 3].xy;
    vec2 slope = normal.xy * (to_depth.x * texel_size / max(-normal.z, 1.0 / STEEPEST));
    vec3 across = limited(to_light_space(at, vec4(across_pixel(), 0.0)) * vec3(map.xx, to_depth.x));
    float unblocked = filter_shadow(point.xy * map.x + map.yz, point.z * to_depth.x + to_depth.y, slope, map.w, taps, across);
    return is_covered ? unblocked : 1.0;
}

float perspective_shadow(int at, vec3 point, vec3 normal, vec3 step, vec2 face_corner, int taps)
{
    vec4 map = u_shadows[at + 4];
    point += normal * (NORMAL_OFFSET * point.z / map.x);
    float nearness = 1.0 / point.z;
    vec2 texel = point.xy * (nearness * map.x) + map.yz, to_depth = u_shadows[at + 3].xy;
    // On a plane, 1 / forward is linear in the texel.
    vec2 slope = normal.xy * (to_depth.x / (map.x * min(dot(normal, point), -point.z / STEEPEST)));
    vec3 across = limited(vec3((step.xy - point.xy * (step.z * nearness)) * map.x, -step.z * nearness * to_depth.x) * nearness);
    float unblocked = filter_shadow(texel + face_corner, nearness * to_depth.x + to_depth.y, slope, map.w * nearness, taps, across);
    return point.z > 0.0 && is_within(texel, u_shadows[at + 5]) ? unblocked : 1.0;
}

float cone_shadow(int at, int taps)
{
    return perspective_shadow(at, to_light_space(at, vec4(shaded_position(), 1.0)), to_light_space(at, vec4(g_normal, 0.0)),
                              to_light_space(at, vec4(across_pixel(), 0.0)), vec2(0.0), taps);
}

float cube_shadow(int at, int taps)
{
    vec3 point = shaded_position() - u_shadows[at].xyz, size = abs(point);
    bool along_x = size.x >= max(size.y, size.z), along_y = !along_x && size.y >= size.z;
    vec3 normal = along_x ? g_normal.yzx : along_y ? g_normal.zxy : g_normal;
    vec3 step = across_pixel();
    step = along_x ? step.yzx : along_y ? step.zxy : step;
    point = along_x ? point.yzx : along_y ? point.zxy : point;
    vec2 face = vec2(along_x ? 0.0 : along_y ? 1.0 : 2.0, point.z < 0.0 ? 1.0 : 0.0);
    vec3 turn = vec3(1.0 - 2.0 * face.y, 1.0, 1.0 - 2.0 * face.y);
    return perspective_shadow(at, point * turn, normal * turn, step * turn, face * u_shadows[at].w, taps);
}
#endif
