// The place on a surface that this fragment shows. No other file reads the varyings.
#ifndef DEFERRED // else they come from deferred/record.glsl
#define VARYING in
#include "surface/varyings.glsl"
#define g_is_front gl_FrontFacing
#define g_is_hidden gl_HelperInvocation
#endif

// The eye as a point, or as a direction in an orthographic view.
#ifdef VIEWER_AT_ORIGIN
const vec4 u_viewer = vec4(0.0, 0.0, 0.0, 1.0);
#else
uniform vec4 u_viewer;
#endif

struct Point {
    vec3 position;           // in the world, relative to the eye
    vec3 along_x, along_y;   // how far that moves from one pixel to the next
    vec3 overshoot;          // how far it is past its triangle, where that misses the pixel's centre
    vec3 normal;             // of the mesh, on the side that is seen
    float curvature;         // the square of how far that turns across a pixel
    vec3 view;               // toward the viewer
    float side;              // -1 on the back of a double-sided surface, else 1
    vec4 tangent;            // if the mesh has them
    vec2 uvs[4], uv_offset;
    vec4 item_color, vertex_color;
    float item_scale, id, item_index;
    bool takes_fog_of_war;
    bool is_hidden;          // it is shaded only beside others, so its own colour does not matter
};

vec3 mesh_normal(Point point)
{
#if defined(HAS_NORMALS)
    return v_normal * (point.side * inversesqrt(max(dot(v_normal, v_normal), 1e-20)));
#elif defined(HAS_AREA)
    return normalize(cross(normalize(point.along_y), normalize(point.along_x)));
#else
    return point.view;
#endif
}

Point surface_point()
{
    Point point = Point(v_position, dFdx(v_position), dFdy(v_position),
                        v_position - v_covered_position.xyz / v_covered_position.w, vec3(0.0), 0.0,
                        normalize(u_viewer.xyz - v_position * u_viewer.w), 1.0, vec4(0.0),
                        vec2[4](vec2(0.0), vec2(0.0), vec2(0.0), vec2(0.0)), v_item.xy, v_item_color, vec4(1.0), 1.0,
                        v_item.z, abs(v_item.w) - 1.0, v_item.w > 0.0, g_is_hidden);
#if defined(DOUBLE_SIDED) && defined(HAS_AREA)
    point.side = g_is_front ? 1.0 : -1.0;
#endif
    point.normal = mesh_normal(point);
    vec3 bend_x = dFdx(point.normal), bend_y = dFdy(point.normal);
    point.curvature = dot(bend_x, bend_x) + dot(bend_y, bend_y);
#ifdef HAS_TANGENTS
    point.tangent = v_tangent;
#endif
#ifdef HAS_COLORS
    point.vertex_color = clamp(v_color, 0.0, 1.0); // with multisampling, a pixel's centre may lie outside its triangle
#endif
#ifdef VOLUME
    point.item_scale = v_scale;
#endif
#ifdef HAS_UV0
    point.uvs[0] = v_uv0;
#endif
#ifdef HAS_UV1
    point.uvs[1] = v_uv1;
#endif
#ifdef HAS_UV2
    point.uvs[2] = v_uv2;
#endif
#ifdef HAS_UV3
    point.uvs[3] = v_uv3;
#endif
    return point;
}
