#include <cglm/struct.h>

#include "effects/plan.h"

typedef struct {
    Origin origin;
    float exposure, temperature, tint, hue, saturation, contrast;
} ColorGrade;

static const Field fields[] = {
    {FIELD(ColorGrade, exposure, FIELD_NUMBER), "0", RANGE(-20, 20), .unit = "stops",
     .help = "Each stop doubles the light."},
    {FIELD(ColorGrade, temperature, FIELD_NUMBER), "0", RANGE(-1, 1),
     .help = "From cool to warm. At 1, red gains half a stop and blue loses one half; white keeps its "
             "luminance."},
    {FIELD(ColorGrade, tint, FIELD_NUMBER), "0", RANGE(-1, 1),
     .help = "From green to magenta. At 1, green loses half a stop."},
    {FIELD(ColorGrade, hue, FIELD_NUMBER), "0", RANGE(-360, 360), .unit = "degrees",
     .help = "Turns colours about the grey axis: 120 takes red to green."},
    {FIELD(ColorGrade, saturation, FIELD_NUMBER), "1", RANGE(0, 4),
     .help = "Scales the distance from the grey of equal luminance: 0 is that grey."},
    {FIELD(ColorGrade, contrast, FIELD_NUMBER), "1", RANGE(0, 4),
     .help = "Scales each channel's distance, in stops, from 18% grey."},
};

static void check(const void *settings, Problem *problem)
{
    const ColorGrade *grade = settings;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (origin_has(&grade->origin, fields[i].offset))
            return;
    problem_at(problem, grade->origin.pointer,
               "a color_grade needs \"exposure\", \"contrast\", \"saturation\", \"hue\", \"temperature\" or "
               "\"tint\"");
}

static const FieldTable table = {
    "color_grade",
    "Adjusts colour in linear light, in the order of these keys. It needs at least one of them.",
    FIELDS(ColorGrade, fields), .check = check};

// All but the contrast is linear, so three colours through it give a matrix.
static vec3s graded(const ColorGrade *grade, vec3s light)
{
    vec3s balance = {
        {exp2f(grade->temperature / 2), exp2f(-grade->tint / 2), exp2f(-grade->temperature / 2)}};
    light = glms_vec3_scale(glms_vec3_mul(light, balance), exp2f(grade->exposure) / luminance(balance));
    light = glms_vec3_rotate(light, glm_rad(grade->hue), GLMS_VEC3_ONE);
    return glms_vec3_lerp(glms_vec3_fill(luminance(light)), light, grade->saturation);
}

static void plan_color_grade(EffectPlan *plan, const void *settings)
{
    mat3s matrix = GLMS_MAT3_IDENTITY;
    for (int i = 0; i < 3; i++)
        matrix.col[i] = graded(settings, matrix.col[i]);
    pass_mat3(plan->apply, "matrix", matrix);
}

const EffectDescriptor color_grade_effect = {
    .type = "color_grade",
    .settings = &table,
    .example = "{\"temperature\": 0.6, \"contrast\": 1.25, \"saturation\": 0.8}",
    .plan = plan_color_grade,
};
