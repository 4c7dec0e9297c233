#include "base/limit.h"

#define LIMIT_ROW(id, flag, value, unit, subject) [LIMIT_##id] = {flag, value, unit, subject, false},
Limit limits[LIMIT_COUNT] = {LIMIT_TABLE(LIMIT_ROW)};

bool limit_allows(LimitId id, double amount, Place place)
{
    const Limit *limit = &limits[id];
    if (amount <= (double)limit->value)
        return true;
    return place_fail(place, "%.0f %s is over the limit of %.0f for %s; --%s raises it", amount, limit->unit,
                      (double)limit->value, limit->subject, limit->flag);
}

bool limit_allows_image(double width, double height, Place place)
{
    return limit_allows(LIMIT_IMAGE_SIDE, MAX(width, height), place) &&
           limit_allows(LIMIT_IMAGE_PIXELS, width * height, place);
}
