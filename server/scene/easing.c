#include "scene/easing.h"

#include <math.h>
#include <stddef.h>

const char *const easing_names[] = {"linear",   "step",        "ease",   "ease_in",
                                    "ease_out", "ease_in_out", "bounce", NULL};

// One coordinate of a cubic Bezier curve from 0 to 1 with these two control values.
static double bezier(double first, double second, double t)
{
    double rest = 1 - t;
    return 3 * rest * t * (rest * first + t * second) + t * t * t;
}

// CSS's cubic-bezier(): finds where the curve's x is `progress`, and gives its y there.
static double timing_curve(double x1, double y1, double x2, double y2, double progress)
{
    double t = 0.5;
    for (int halving = 2; halving <= 40; halving++)
        t += ldexp(bezier(x1, x2, t) < progress ? 1 : -1, -halving);
    return bezier(y1, y2, t);
}

// A ball that falls, and then hops three times at half of the speed before.
static double bounce(double progress)
{
    double time = progress * 2.75; // the fall takes 1, and the hops 1, 1/2 and 1/4
    if (time <= 1)
        return time * time;
    double hop = time <= 2 ? 1 : time <= 2.5 ? 0.5 : 0.25;
    double since_takeoff = time - (3 - 2 * hop);
    return 1 - since_takeoff * (hop - since_takeoff);
}

double ease(Easing easing, double progress)
{
    switch (easing) {
    case EASING_STEP:
        return floor(progress);
    case EASING_EASE:
        return timing_curve(0.25, 0.1, 0.25, 1, progress);
    case EASING_EASE_IN:
        return timing_curve(0.42, 0, 1, 1, progress);
    case EASING_EASE_OUT:
        return timing_curve(0, 0, 0.58, 1, progress);
    case EASING_EASE_IN_OUT:
        return timing_curve(0.42, 0, 0.58, 1, progress);
    case EASING_BOUNCE:
        return bounce(progress);
    default:
        return progress;
    }
}
