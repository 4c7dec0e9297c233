// The shadows of lights that have a size, which harden toward contact. A search of the map finds how far the casters
// are from the point, and rays toward places all over the light are then tested at that distance.
//
// The distance is a `gap`. Under a sun it is in metres. Under a lamp it is the way from the point to the caster, over
// the way from there to the lamp. Either way, a ray toward a place on the light meets the map at that place's offset
// from the light's centre, times the gap.
//
// Three vectors follow those that shadows.glsl describes, at `size_at`:
//   0, 1  a unit axis of the light in the map's space, and half of its size along that
//   2     x: the least distance from the light's plane or place to a caster; y: the casters' top; z: 1 for a rectangle
#include "common/quad.glsl"
#include "surface/shadows.glsl"

#ifdef SIZED_SHADOWS
uniform sampler2D u_shadow_depths; // the atlas again, as numbers

const float SEARCH_TAPS = 28.0, LEAST_TAPS = 12.0, MOST_TAPS = 128.0;
const float WIDEST_LAMP_GAP = 2.0;
const vec2 GOLDEN_TURN = vec2(-0.7373689, 0.6754903);

// A point that receives, in the map's space.
struct Receiver {
    int at;
    bool is_sun, is_square;
    vec3 place, normal, toward_light;
    vec3 right, up; // the light's axes
    vec2 size;
    vec4 map;
};

// Where the ray through the place and an offset is in the atlas, and how far forward that is. No caster is off the map.
bool find_in_atlas(Receiver receiver, vec3 offset, out vec2 texel, out float forward)
{
    vec3 place = receiver.place + offset, unused = vec3(0.0);
    vec4 map = receiver.map, settings = u_shadows[receiver.at + 3];
    vec2 corner = receiver.is_sun ? vec2(0.0) : turn_to_face(settings.w > 0.0, place, unused, unused) * settings.w;
    vec2 within = place.xy * (receiver.is_sun ? map.x : map.x / place.z) + map.yz;
    texel = within + corner;
    forward = place.z;
    bool is_on_map = is_within(within, u_shadows[receiver.at + 5], 0.0);
    return receiver.is_sun ? is_on_map || map != u_shadows[receiver.at + 4] : is_on_map && place.z > 0.0;
}

// The place on the light's outline, from -1 to 1 along each axis, that lies in a unit direction.
vec2 on_outline(Receiver receiver, vec2 turn)
{
    return receiver.is_square ? turn / max(abs(turn.x), abs(turn.y)) : turn;
}

vec3 along_axes(Receiver receiver, vec2 amounts)
{
    return receiver.right * amounts.x + receiver.up * amounts.y;
}

// The gap at which the receiver's own plane lies under an offset.
float plane_gap(Receiver receiver, vec3 offset)
{
    float facing = max(dot(receiver.normal, receiver.toward_light), length(receiver.toward_light) / STEEPEST);
    return -dot(receiver.normal, offset) / facing;
}

vec2 turned(vec2 vector, vec2 turn)
{
    return vec2(vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x);
}

// Over one of four sets of taps, which `side` picks with -0.5 or 0.5: the weighted gaps of the casters, their weights,
// and how many hide some of the light. Near ones count for more, which keeps a contact dark.
vec3 search_quarter(Receiver receiver, float widest_gap, float texel_gap, vec2 side)
{
    vec4 settings = u_shadows[receiver.at + 3];
    vec2 turn = side * 1.4142136;
    vec3 sums = vec3(0.0);
    float i = 0.5 + 0.5 * side.x + 0.25 * side.y;
    do {
        float share = i / SEARCH_TAPS, radius = share * share, forward;
        vec3 offset = along_axes(receiver, on_outline(receiver, turn) * receiver.size * (radius * widest_gap));
        vec2 texel;
        bool is_on_map = find_in_atlas(receiver, offset, texel, forward);
        float depth = textureLod(u_shadow_depths, texel * u_shadow_texel, 0.0).r, stored = (depth - settings.y) / settings.x;
        float gap = receiver.is_sun ? forward - stored : forward * stored - 1.0;
        bool is_caster = is_on_map && depth < 1.0 && gap > plane_gap(receiver, offset) + texel_gap;
        float nearness = widest_gap / (gap + 0.02 * widest_gap);
        // One that hides none of the light counts a little, for the taps may have missed a thin part of it that does.
        float hides = smoothstep(0.8, 1.3, gap / (radius * widest_gap)), far = min(gap / widest_gap, 1.0);
        float weight = is_caster ? hides * nearness * nearness + 2.0 * far * far * far : 0.0;
        sums += vec3(gap * weight, weight, is_caster ? hides : 0.0);
        turn = turned(turn, GOLDEN_TURN);
    } while (++i < SEARCH_TAPS);
    return sums;
}

// The gap of the casters, or -1 if there are none; and how sure it is that they hide some of the light.
vec2 search_gap(Receiver receiver, float widest_gap, float texel_gap)
{
#ifdef QUADS_SHARE_TAPS
    vec2 side = -0.5 * toward_partners();
    vec3 sums = search_quarter(receiver, widest_gap, texel_gap, side);
    sums -= dFdx(sums) * side.x;
    sums -= dFdy(sums) * side.y;
#else
    vec3 sums = vec3(0.0);
    for (int i = 0; i < 4; i++)
        sums += 0.25 * search_quarter(receiver, widest_gap, texel_gap, vec2(i & 1, i >> 1) - 0.5);
#endif
    return vec2(sums.y > 1e-3 ? clamp(sums.x / sums.y, 0.0, widest_gap) : -1.0, smoothstep(0.0, 0.3 * SEARCH_TAPS, sums.z));
}

// `blur` widens the filter whatever the gap is. Each ray counts by how squarely it meets the receiver.
float unblocked_share(Receiver receiver, float gap, float sureness, float blur, float taps)
{
    vec4 settings = u_shadows[receiver.at + 3];
    vec2 turn = vec2(0.8, 0.6), reach = sqrt(receiver.size * receiver.size * (gap * gap) + blur * blur);
    // What is much nearer than the casters, such as a wall beside the point, is not in a ray's way. But something near
    // may also reach on under them, where the map cannot see it, so this share is no larger than a wall needs.
    float spread = max(receiver.size.x, receiver.size.y) / length(receiver.toward_light);
    float open_share = mix(1.0, min(3.0 * spread, 0.45), sureness);
    float blocked = 0.0, total = 1e-20, i = 0.5;
    do {
        // A Fibonacci lattice, on the square or wound around the disc.
        float share = i / taps, forward;
        vec2 place = receiver.is_square ? 2.0 * vec2(share, fract(i * 0.618034)) - 1.0 : turn * sqrt(share), texel;
        float radius = receiver.is_square ? max(abs(place.x), abs(place.y)) : sqrt(share);
        vec3 offset = along_axes(receiver, place * reach);
        vec3 ray = receiver.toward_light + along_axes(receiver, place * receiver.size);
        float nearness = inversesqrt(dot(ray, ray)), weight = max(dot(receiver.normal, ray) * nearness, 1e-4);
        weight *= (receiver.is_square ? nearness * nearness * nearness : 1.0) * min(taps - i, 1.0);
        bool is_on_map = find_in_atlas(receiver, offset, texel, forward);
        float least_gap = max(plane_gap(receiver, offset), open_share * radius * gap);
        float depth = receiver.is_sun ? forward - least_gap : (1.0 + least_gap) / forward;
        blocked += is_on_map ? weight * (1.0 - shadow_tap(texel, depth * settings.x + settings.y)) : 0.0;
        total += weight;
        turn = turned(turn, GOLDEN_TURN);
    } while (++i < taps);
    return 1.0 - blocked / total;
}

float sized_shadow(int at, int size_at, bool is_sun, Point point)
{
    vec4 right = u_shadows[size_at], up = u_shadows[size_at + 1], casters = u_shadows[size_at + 2];
    vec3 place = to_light_space(at, shaded_position(point)), normal = turned_to_light(at, point.normal);
    Receiver receiver = Receiver(at, is_sun, !is_sun && casters.z > 0.0, place, normal, is_sun ? vec3(0.0, 0.0, -1.0) : -place,
                                 right.xyz, up.xyz, vec2(right.w, up.w), u_shadows[at + 4]);
    float distance = is_sun ? 1.0 : length(place), largest = max(right.w, up.w);
    if (!is_sun && !receiver.is_square) {
        receiver.right = normalize(cross(place, vec3(0.31, 0.83, 0.47)));
        receiver.up = cross(place, receiver.right) / distance;
    }

    // No caster is nearer to the light than the nearest, or higher than the highest.
    float below_top = max(casters.y - point.position.y, 0.0);
    float rise = dot(receiver.toward_light, turned_to_light(at, vec3(0.0, 1.0, 0.0))) - (is_sun ? 0.0 : below_top);
    float widest_gap = is_sun ? place.z - casters.x : min(distance / casters.x - 1.0, WIDEST_LAMP_GAP);
    widest_gap = max(rise > 0.0 ? min(widest_gap, 1.25 * below_top / rise) : widest_gap, 1e-6);

    if (is_sun)
        receiver.map = cascade_around(at, place, largest * widest_gap);
    float texel = distance / receiver.map.x;
    receiver.place = place + normal * (1.5 * texel);
    vec2 found = search_gap(receiver, widest_gap, 0.5 / receiver.map.x);
    float gap = found.x;

    float softness = receiver.map.w, reach = largest * max(gap, 0.0) + softness;
    if (is_sun)
        receiver.map = cascade_around(at, place, reach + texel);
    texel = distance / receiver.map.x;
    receiver.place = place + normal * (1.5 * texel);
    float taps = gap < 0.0 && softness == 0.0 ? 1.0 : clamp(6.0 * reach / texel, LEAST_TAPS, MOST_TAPS);
    float share = unblocked_share(receiver, max(gap, 0.0), found.y, taps == 1.0 ? 0.0 : max(texel, softness), taps);
    return u_shadows[at + 3].z > 0.0 ? share : 1.0; // a light that shades nothing has no map
}
#endif
