#include "effects/effect.h"

typedef struct {
    Origin origin;
    int levels;
} Posterize;

static const Field fields[] = {
    {FIELD(Posterize, levels, FIELD_INT), "6", RANGE(2, 256),
     .help = "The number of values left in each channel, black and white included."},
};

static const FieldTable table = {"posterize", "Rounds each channel to a few evenly spaced sRGB values.",
                                 FIELDS(Posterize, fields)};

const EffectDescriptor posterize_effect = {
    .type = "posterize",
    .settings = &table,
};
