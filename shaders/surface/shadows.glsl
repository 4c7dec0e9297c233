// Shadow lookups. Each gives the unblocked share of one light, whose vectors in u_shadows start at `at`:
//   0..2  the rows that take a position to the light's right, down and forward; for a cube, just to its place
//   3     stored depth = x * forward + y; in perspective, x / forward + y; z: the filter's taps; w: a cube's side, or 0
//   then, for each map:
//         texels for a unit; the atlas texel of its axis (y, z); the penumbra's half width
//         the atlas texels that may be looked up: the least (x) and the greatest (y), each as two halves of its bits
// On llvmpipe every number that is read travels with every triangle, so there are as few as can be.
#ifdef SHADOW_VECTORS
uniform vec4 u_shadows[SHADOW_VECTORS];
uniform sampler2DShadow u_shadow_atlas;
uniform vec2 u_shadow_texel;
uniform float u_shadow_pull; // a part of a pixel, in metres for each metre from the eye; else just in metres

// The lookup starts this many texels off the surface. With the casters' polygon offset, that keeps a
// surface from shading itself, and is too little to open a gap under an object.
const float NORMAL_OFFSET = 0.75;
const float STEEPEST = 8.0; // slope of a receiver that the filter follows

// A pixel's centre can be past the edge of its triangle, and inside a wall. A little nearer the eye, it is not.
vec3 shaded_position(Point point)
{
    return point.position + (u_viewer.xyz - point.position * u_viewer.w) * u_shadow_pull;
}

// Along the surface, from the pixel's centre to one of two opposite places in it.
vec3 across_pixel(Point point)
{
    return 0.15 * point.along_x + 0.25 * point.along_y;
}

// Shortens a step of texels so that it stays within a map's border.
vec3 limited(vec3 step)
{
    return step * (3.0 / max(max(abs(step.x), abs(step.y)), 3.0));
}

// Whether a texel is at least `inset` inside those that may be looked up.
bool is_within(vec2 texel, vec4 limits, float inset)
{
    ivec2 bits = floatBitsToInt(limits.xy);
    vec2 x = vec2(bits & 0xffff), y = vec2(bits >> 16 & 0x3fff);
    return texel.x >= x[0] + inset && texel.y >= y[0] + inset && texel.x <= x[1] - inset && texel.y <= y[1] - inset;
}

// The finest of a sun's maps that has all within `reach` of a place, or else the widest.
vec4 cascade_around(int at, vec3 place, float reach)
{
    vec4 map = u_shadows[at + 4];
    for (int i = 1; i < CASCADES; i++) {
        vec3 finer = u_shadows[at + 4 + 2 * i].xyz;
        map.xyz = is_within(place.xy * finer.x + finer.yz, u_shadows[at + 5 + 2 * i], reach * finer.x) ? finer : map.xyz;
    }
    return map;
}

float shadow_tap(vec2 texel, float depth)
{
    return textureLod(u_shadow_atlas, vec3(texel * u_shadow_texel, min(depth, 1.0)), 0.0);
}

// Where to look in a map, in texels and stored depth.
struct Lookup {
    vec3 center;
    vec2 slope;   // of the receiver's plane, in depth for each texel
    vec3 across;  // to each side of the centre, within the pixel
    float radius; // of the penumbra
};

// Two taps, which antialias the edge.
float sharp_shadow(Lookup lookup)
{
    vec3 left = lookup.center - lookup.across, right = lookup.center + lookup.across;
    return 0.5 * (shadow_tap(left.xy, left.z) + shadow_tap(right.xy, right.z));
}

// The offset and the weight of a bilinear tap that weighs two neighbouring texels as a smooth kernel would.
vec2 tap_over_pair(float left, float narrowness)
{
    vec2 reach = vec2(left, left + 1.0) * narrowness, pair = max(1.0 - reach * reach, 0.0);
    return vec2(left + pair.y / max(pair.x + pair.y, 1e-9), pair.x + pair.y);
}

// A smooth kernel over (2 * taps)^2 texels, each compared with the depth that the receiver's plane has there. With
// one tap a side, it is the sharp shadow. llvmpipe runs a loop's body once more after a test at its top has failed,
// so the tests are at the bottom.
float soft_shadow(Lookup lookup, float taps)
{
    bool is_sharp = taps == 1.0;
    float narrowness = 1.0 / clamp(lookup.radius, 1.0, max(taps, 1.0)), columns = is_sharp ? 2.0 : taps;
    vec2 first = floor(lookup.center.xy - 0.5) + 1.5 - taps - lookup.center.xy;
    float blocked = 0.0, total = 1e-20, y = 0.0;
    do {
        vec2 row = tap_over_pair(first.y + 2.0 * y, narrowness);
        float x = 0.0;
        do {
            vec2 column = tap_over_pair(first.x + 2.0 * x, narrowness), offset = vec2(column.x, row.x);
            vec3 tap = lookup.center + (is_sharp ? lookup.across * (2.0 * x - 1.0) : vec3(offset, dot(offset, lookup.slope)));
            float weight = is_sharp ? 1.0 : column.y * row.y;
            blocked += weight * (1.0 - shadow_tap(tap.xy, tap.z));
            total += weight;
        } while (++x < columns);
    } while (++y < taps);
    return 1.0 - blocked / total;
}

// With samples, llvmpipe shades the hidden fragments too, as helpers. Those that need no taps all read one texel,
// which is then in the processor's cache, and a block of them is quickly done.
float filter_shadow(Point point, Lookup lookup, bool is_covered, bool faces_light, bool is_soft, float taps)
{
    bool needs_taps = is_covered && !point.is_hidden;
#ifdef LIT_ONLY_FROM_THE_FRONT
    needs_taps = needs_taps && faces_light;
#endif
    lookup.center.xy = needs_taps ? lookup.center.xy : vec2(0.0);
    float unblocked = is_soft ? soft_shadow(lookup, needs_taps ? taps : 0.0) : sharp_shadow(lookup);
    return is_covered ? unblocked : 1.0;
}

vec3 turned_to_light(int at, vec3 vector)
{
    return vec3(dot(u_shadows[at].xyz, vector), dot(u_shadows[at + 1].xyz, vector), dot(u_shadows[at + 2].xyz, vector));
}

vec3 to_light_space(int at, vec3 position)
{
    return turned_to_light(at, position) + vec3(u_shadows[at].w, u_shadows[at + 1].w, u_shadows[at + 2].w);
}

float sun_shadow(int at, bool is_soft, Point point)
{
    // A sun's view starts at the eye.
    vec3 place = turned_to_light(at, shaded_position(point)), normal = turned_to_light(at, point.normal);
    vec4 widest = u_shadows[at + 4], map = cascade_around(at, place, 0.0), settings = u_shadows[at + 3];
    bool is_covered = is_within(place.xy * widest.x + widest.yz, u_shadows[at + 5], 0.0);
    float texel_size = 1.0 / map.x;
    place += normal * (NORMAL_OFFSET * texel_size);
    Lookup lookup = Lookup(vec3(place.xy * map.x + map.yz, place.z * settings.x + settings.y),
                           normal.xy * (settings.x * texel_size / max(-normal.z, 1.0 / STEEPEST)),
                           limited(turned_to_light(at, across_pixel(point)) * vec3(map.xx, settings.x)), map.w * map.x);
    return filter_shadow(point, lookup, is_covered, normal.z < 0.0, is_soft, settings.z);
}

// Turns the vectors to the axes of the cube's face that `place` is behind, and returns that face's place in the
// block of three by two. A lamp with one map has only the face along +Z.
vec2 turn_to_face(bool is_cube, inout vec3 place, inout vec3 normal, inout vec3 step)
{
    vec3 size = abs(place);
    bool along_x = is_cube && size.x >= max(size.y, size.z), along_y = is_cube && !along_x && size.y >= size.z;
    place = along_x ? place.yzx : along_y ? place.zxy : place;
    vec2 face = vec2(along_x ? 0.0 : along_y ? 1.0 : 2.0, is_cube && place.z < 0.0 ? 1.0 : 0.0);
    vec3 turn = vec3(1.0 - 2.0 * face.y, 1.0, 1.0 - 2.0 * face.y);
    place *= turn;
    normal = (along_x ? normal.yzx : along_y ? normal.zxy : normal) * turn;
    step = (along_x ? step.yzx : along_y ? step.zxy : step) * turn;
    return face;
}

float lamp_shadow(int at, bool is_soft, Point point)
{
    vec3 place = to_light_space(at, shaded_position(point)), normal = turned_to_light(at, point.normal);
    vec3 step = turned_to_light(at, across_pixel(point));
    vec4 map = u_shadows[at + 4], settings = u_shadows[at + 3];
    vec2 corner = turn_to_face(settings.w > 0.0, place, normal, step) * settings.w;
    bool faces_light = dot(normal, place) < 0.0;
    place += normal * (NORMAL_OFFSET * place.z / map.x);
    float nearness = 1.0 / place.z;
    vec2 texel = place.xy * (nearness * map.x) + map.yz;
    // On a plane, 1 / forward is linear in the texel.
    Lookup lookup = Lookup(vec3(texel + corner, nearness * settings.x + settings.y),
                           normal.xy * (settings.x / (map.x * min(dot(normal, place), -place.z / STEEPEST))),
                           limited(vec3((step.xy - place.xy * (step.z * nearness)) * map.x, -step.z * nearness * settings.x) * nearness),
                           map.w * map.x * nearness);
    return filter_shadow(point, lookup, place.z > 0.0 && is_within(texel, u_shadows[at + 5], 0.0), faces_light, is_soft, settings.z);
}
#endif
