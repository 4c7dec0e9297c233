// Rectangles of whole pixels. An empty one is 0 wide.
#pragma once

typedef struct {
    int x, y, width, height;
} PixelRect;

double pixel_rect_area(PixelRect rect);
PixelRect pixel_rect_union(PixelRect a, PixelRect b);
PixelRect pixel_rect_intersection(PixelRect a, PixelRect b);
