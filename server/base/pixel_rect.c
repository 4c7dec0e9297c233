#include "base/pixel_rect.h"

#include "base/common.h"

static PixelRect between(int left, int top, int right, int bottom)
{
    return left < right && top < bottom ? (PixelRect){left, top, right - left, bottom - top} : (PixelRect){0};
}

double pixel_rect_area(PixelRect rect)
{
    return (double)rect.width * rect.height;
}

PixelRect pixel_rect_union(PixelRect a, PixelRect b)
{
    if (a.width == 0 || b.width == 0)
        return a.width ? a : b;
    return between(MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x + a.width, b.x + b.width),
                   MAX(a.y + a.height, b.y + b.height));
}

PixelRect pixel_rect_intersection(PixelRect a, PixelRect b)
{
    return between(MAX(a.x, b.x), MAX(a.y, b.y), MIN(a.x + a.width, b.x + b.width),
                   MIN(a.y + a.height, b.y + b.height));
}

void pixel_rect_surround(PixelRect whole, PixelRect hole, PixelRect sides[4])
{
    int right = whole.x + whole.width, hole_bottom = hole.y + hole.height;
    sides[0] = between(whole.x, whole.y, right, hole.y);
    sides[1] = between(whole.x, hole.y, hole.x, hole_bottom);
    sides[2] = between(hole.x + hole.width, hole.y, right, hole_bottom);
    sides[3] = between(whole.x, hole_bottom, right, whole.y + whole.height);
}
