#include "scene/text.h"

#include <string.h>

#include <cglm/struct/vec2.h>
#include <cglm/struct/vec3.h>

#include "base/components.h"
#include "scene/tables.h"

const char *const weight_names[] = {"thin",     "extra_light", "light",      "normal", "medium",
                                    "semibold", "bold",        "extra_bold", "black",  NULL};
const char *const align_names[] = {"left", "center", "right", NULL};

static const Field outline_fields[] = {
    {FIELD(SceneStroke, color, FIELD_COLOR), .fallback = "\"#000000\"", .help = "Its colour."},
    {FIELD(SceneStroke, width, FIELD_NUMBER), RANGE(0, 1024), .unit = "pixels",
     .help = "How far it reaches beyond the letters. By default, a tenth of `font_size`."},
};

const FieldTable text_outline_table = {
    .name = "text_outline",
    .help = "A border around letters, which keeps them legible on any ground.",
    FIELDS(SceneStroke, outline_fields),
};

void text_check(const SceneText *text, Problem *problem)
{
    size_t size = text->text ? strlen(text->text) : 0;
    if (size > limits[LIMIT_TEXT].value)
        limit_allows(LIMIT_TEXT, (double)size, AT(text, text));
}

Color text_color(const SceneText *text)
{
    const float least_light = 0.36f; // from here on, black reads better than white
    bool is_on_light =
        text->background.a >= 0.5f && luminance(glms_vec3(color_linear(text->background))) > least_light;
    Color color = is_on_light ? (Color){0, 0, 0, 1} : (Color){1, 1, 1, 1};
    TAKE_GIVEN(text, color, &color);
    return color;
}

vec2s text_padding(const SceneText *text)
{
    vec2s padding = glms_vec2_scale((vec2s){{0.35f, 0.15f}}, GIVEN(text, background) ? text->font_size : 0);
    TAKE_GIVEN(text, padding, &padding);
    return padding;
}

float text_outline_width(const SceneText *text)
{
    if (!GIVEN(text, outline))
        return 0;
    return GIVEN(&text->outline, width) ? text->outline.width : text->font_size / 10;
}
