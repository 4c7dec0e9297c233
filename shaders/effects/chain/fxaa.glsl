// Antialiasing from the picture alone, after Timothy Lottes's FXAA. A pixel on an edge follows the edge both
// ways to the ends of its stair step, and takes from its neighbour the share that a straight line would give.
// Edges are found by colour, not by luminance alone.
//
// It is shaped by llvmpipe, which runs both sides of a branch but does leave a loop, and for which an
// unfiltered tap costs a third of a bilinear one.
#include "common/quad.glsl"

const float FXAA_LEAST_CONTRAST = 0.2; // as a share of the colour
const float FXAA_REACH = 7.0;          // pixels
const float FXAA_CORNER_SHARE = 0.17;  // for steps too short to have a slope

struct Edge {
    vec2 across, along; // in uv: one pixel toward the neighbour, and one along the border with it
    vec4 gap;           // from the pixel's colour to the neighbour's
    bool is_corner, is_sharp;
};

float squared(vec4 value)
{
    return dot(value, value);
}

// Of the two borders along an axis, the one with more contrast. It is not sharp within a gradient.
Edge fxaa_stronger_border(sampler2D picture, vec2 uv, vec4 color, bool is_x)
{
    vec2 axis = is_x ? vec2(1.0 / u_resolution.x, 0.0) : vec2(0.0, 1.0 / u_resolution.y);
#ifdef QUADS_SHARE_TAPS
    float toward = is_x ? toward_partners().x : toward_partners().y;
    vec4 rise = is_x ? dFdx(color) : dFdy(color), outer = textureLod(picture, uv - toward * axis, 0.0) - color;
    vec4 before = toward > 0.0 ? outer : -rise, after = toward > 0.0 ? rise : outer;
#else
    vec4 before = textureLod(picture, uv - axis, 0.0) - color, after = textureLod(picture, uv + axis, 0.0) - color;
#endif
    float least = FXAA_LEAST_CONTRAST * FXAA_LEAST_CONTRAST * dot(color.rgb, color.rgb) + 1e-5;
    bool is_before = squared(before) > squared(after);
    bool is_sharp = squared(before + after) > max(0.8 * max(squared(before), squared(after)), least);
    return Edge(is_before ? -axis : axis, vec2(0.0), is_before ? before : after, false, is_sharp);
}

Edge fxaa_edge(sampler2D picture, vec2 uv, vec4 color)
{
    Edge x = fxaa_stronger_border(picture, uv, color, true), y = fxaa_stronger_border(picture, uv, color, false);
    vec2 contrast = vec2(squared(x.gap), squared(y.gap));

    // A corner has two strong borders. The edge is the one between rows if that goes on, away from the corner.
    bool is_corner = min(contrast.x, contrast.y) > 0.3 * max(contrast.x, contrast.y);
    bool goes_on = dot(textureLod(picture, uv + y.across - x.across, 0.0) - color, y.gap) > 0.5 * contrast.y;
    if (is_corner ? goes_on : contrast.y > contrast.x)
        return Edge(y.across, x.across, y.gap, is_corner, y.is_sharp);
    return Edge(x.across, y.across, x.gap, is_corner, x.is_sharp);
}

// How much of the pixel lies beyond the edge.
float fxaa_share(sampler2D picture, vec2 uv, vec4 color, Edge edge)
{
    float here = dot(2.0 * color + edge.gap, edge.gap), tolerance = 0.5 * squared(edge.gap);
    // For the two ends: the distance to the step, which is negative if the edge steps away from this row.
    vec2 ends = vec2(0.0);
    float way = 1.0, away = 1.0, stride = 1.0;
    do {
        vec2 probe = uv + edge.along * (way * away);
        vec4 both_sides = textureLod(picture, probe, 0.0) + textureLod(picture, probe + edge.across, 0.0);
        float shift = dot(both_sides, edge.gap) - here;
        bool has_ended = abs(shift) > tolerance;
        if (has_ended || away >= FXAA_REACH) {
            ends = vec2(has_ended ? sign(shift) * (away - 0.5 * stride) : -1.5 * FXAA_REACH, ends.x);
            way = -way;
            away = stride = 1.0;
        } else {
            stride = ceil(0.6 * away);
            away += stride;
        }
    } while (edge.is_sharp && ends.y == 0.0);

    float nearer = abs(ends.x) < abs(ends.y) ? ends.x : ends.y;
    float share = nearer > 0.0 ? 0.5 - nearer / (abs(ends.x) + abs(ends.y)) : 0.0;
    return edge.is_sharp ? max(share, edge.is_corner ? FXAA_CORNER_SHARE : 0.0) : 0.0;
}

// `picture` is not filtered. With SPARES_PHOTO, a border between two pixels of the background is no edge.
vec4 fxaa(sampler2D picture, sampler2D depth, vec2 uv)
{
    vec4 color = textureLod(picture, uv, 0.0);
    Edge edge = fxaa_edge(picture, uv, color);
#if SPARES_PHOTO
    vec2 depths = vec2(textureLod(depth, uv, 0.0).r, textureLod(depth, uv + edge.across, 0.0).r);
    edge.is_sharp = edge.is_sharp && depths != vec2(0.0);
#endif
    return color + edge.gap * fxaa_share(picture, uv, color, edge);
}
