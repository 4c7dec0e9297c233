// How an animation paces the way from one key to the next.
#pragma once

typedef enum {
    EASING_LINEAR,
    EASING_STEP,
    EASING_EASE,
    EASING_EASE_IN,
    EASING_EASE_OUT,
    EASING_EASE_IN_OUT,
    EASING_BOUNCE,
} Easing;

extern const char *const easing_names[];

// The share of the way that is done after this share of the time. Both stay in 0..1, so a value between
// two keys is within the range that the keys were checked against.
double ease(Easing easing, double progress);
