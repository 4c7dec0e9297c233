#include "effects/plan.h"

typedef enum { CURVE_NEUTRAL, CURVE_ACES, CURVE_AGX, CURVE_REINHARD } ToneCurve;

typedef struct {
    Origin origin;
    ToneCurve mode;
    float exposure;
} ToneMap;

static const char *const modes[] = {"neutral", "aces", "agx", "reinhard", NULL};

static const Field fields[] = {
    {FIELD(ToneMap, mode, FIELD_ENUM), "\"neutral\"", .names = modes,
     .help = "The curve. The first three are those of `camera.tone_mapping`; `reinhard` is x / (1 + x)."},
    {FIELD(ToneMap, exposure, FIELD_NUMBER), "0", RANGE(-20, 20), .unit = "stops",
     .help = "Applied before the curve."},
};

static const FieldTable table = {
    "tone_map",
    "Compresses bright light into the display's range. With it in the stack, surfaces keep their full "
    "brightness for "
    "the effects before it. Unlike the camera's, it acts on the background and on unlit colours too.",
    FIELDS(ToneMap, fields)};

static void plan_tone_map(EffectPlan *plan, const void *settings)
{
    const ToneMap *tone_map = settings;
    pass_float(plan->apply, "gain", exp2f(tone_map->exposure));
}

const EffectDescriptor tone_map_effect = {
    .type = "tone_map",
    .settings = &table,
    .example = "{\"mode\": \"aces\", \"exposure\": -1.5}",
    .plan = plan_tone_map,
};
