// Rectangles of whole pixels. An empty one is 0 wide.
#pragma once

#include "base/arena.h"

typedef struct {
    int x, y, width, height;
} PixelRect;

typedef LIST_OF(PixelRect) PixelRectList;

double pixel_rect_area(PixelRect rect);
PixelRect pixel_rect_union(PixelRect a, PixelRect b);
PixelRect pixel_rect_intersection(PixelRect a, PixelRect b);

// What is left of `whole` above, beside and below `hole`, which lies inside it. Some may be empty.
void pixel_rect_surround(PixelRect whole, PixelRect hole, PixelRect sides[4]);
