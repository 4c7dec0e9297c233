// Shapes in the plane: masks in pixels, obstacles in world x and z.
#pragma once

#include "base/field.h"

typedef enum { SHAPE2D_CIRCLE, SHAPE2D_RECT, SHAPE2D_POLYGON, SHAPE2D_LINE } Shape2dType;

typedef struct {
    Origin origin;
    Shape2dType type;
    vec2s center; // circle
    float radius;
    vec2s min, max; // rect
    float corner_radius;
    PointList points; // polygon and line
    float width;      // line
} Shape2d;

typedef LIST_OF(Shape2d) Shape2dList;

extern const FieldTable shape2d_table;
