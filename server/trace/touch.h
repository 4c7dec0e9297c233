// Where a ray touches a surface, and how that surface looks. Only rays reach these points, so the material is
// a simpler one than the shaders have: no normal map, and the layers folded into one glossy lobe.
#pragma once

#include "trace/scenery.h"

typedef struct {
    const Prop *prop;
    Hit hit;
    const uint32_t *corners;
    Float4 position;
    Float4 face, normal; // the triangle's and the smooth one, both on the side that the ray came from
    float clearance;     // how far from it a ray must start
    float area;          // of the triangle
    bool is_front;
} Touch;

// What becomes of the light that falls on a surface, seen from one direction.
typedef struct {
    Float4 diffuse, glossy;
    Float4 through; // goes straight on, through a hole or blending
    Float4 glass;   // enters
    Float4 emission;
    Float4 shown; // a colour that mirrors show and that lights nothing: an unlit surface's, or fog
    float roughness;
} Look;

// The width of a ray that sees only a texture's general colour.
#define BLURRED INFINITY

Touch touch_of(const Scenery *scenery, const Ray *ray, const Hit *hit);

// The front of a triangle, at the hit's weights.
Touch touch_on_triangle(const Scenery *scenery, const Hit *hit);

// Where a ray that leaves on the near side starts.
static inline Float4 touch_origin(const Touch *touch)
{
    return touch->position + touch->face * touch->clearance;
}

// How far the curved surface that the normals describe lies over the triangle (Hanika, 2021). A shadow ray
// that starts there draws no facets along the edge of the dark side.
float touch_bulge(const Touch *touch);

// `width` is the ray's, in metres.
Look touch_look(const Scenery *scenery, const Touch *touch, Float4 direction, float width);

// The share of light that is left after this far inside a material.
Float4 absorbed_over(const Material *material, float distance);

// What crosses a surface undeflected, as shadows and bounced light have it.
Float4 touch_passes(const Touch *touch, const Look *look);

// The surfaces that one path may go straight through. It only bounds the time: the light beyond them is lost.
enum { MOST_CROSSINGS = 1024 };

// Makes the ray go on behind what it touched.
static inline void ray_pass(Ray *ray, const Touch *touch)
{
    ray->near = touch->hit.distance * (1 + 1e-6f) + touch->clearance;
}

// The share of light that gets along the ray.
Float4 scenery_passes(const Scenery *scenery, Ray ray);
