#include "render/effects/source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"

Prefix prefix_of_effect(size_t slot)
{
    Prefix prefix;
    snprintf(prefix.text, sizeof prefix.text, "fx%u_", (unsigned)slot);
    return prefix;
}

Prefix prefix_of_mask(size_t slot)
{
    Prefix prefix;
    snprintf(prefix.text, sizeof prefix.text, "mask%u_", (unsigned)slot);
    return prefix;
}

static void append_renamed(Buffer *glsl, const char *code, const char *prefix)
{
    const char *rest = code;
    for (const char *found; (found = strstr(rest, "fx_")); rest = found + strlen("fx_")) {
        bool starts_name = found == code || !(isalnum((unsigned char)found[-1]) || found[-1] == '_');
        buffer_append(glsl, rest, (size_t)(found - rest));
        buffer_append_text(glsl, starts_name ? prefix : "fx_");
    }
    buffer_append_text(glsl, rest);
}

static void append_file(Buffer *glsl, const char *folder, const char *name, const char *prefix)
{
    char path[128];
    snprintf(path, sizeof path, "shaders/%s/%s.glsl", folder, name);
    const EmbeddedFile *file = embedded_find(path);
    if (!file) {
        fprintf(stderr, "blitd: %s is not built in\n", path);
        abort();
    }
    append_renamed(glsl, file->start, prefix);
}

static void append_switches(Buffer *glsl, const PassSwitch *switches, size_t count, const char *prefix)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(glsl, "#define %s%s %d\n", prefix, switches[i].name, switches[i].is_on);
}

static const char *uniform_type(FieldType type)
{
    switch (type) {
    case FIELD_INT:
        return "int";
    case FIELD_NUMBER:
        return "float";
    case FIELD_VEC2:
        return "vec2";
    case FIELD_VEC3:
        return "vec3";
    case FIELD_VEC4:
    case FIELD_COLOR:
        return "vec4";
    default:
        return NULL;
    }
}

static void append_keys(Buffer *glsl, const Effect *effect, const char *prefix)
{
    const FieldTable *table = effect->descriptor->settings;
    for (const Field *field = table->fields; field < table->fields + table->field_count; field++) {
        const void *member = (const char *)effect->settings + field->offset;
        if (uniform_type(field->type))
            buffer_printf(glsl, "uniform %s %s%s;\n", uniform_type(field->type), prefix, field->key);
        if (field->type == FIELD_BOOL)
            buffer_printf(glsl, "#define %s%s %d\n", prefix, field->key, *(const bool *)member);
        for (int i = 0; field->type == FIELD_ENUM && field->names[i]; i++)
            buffer_printf(glsl, "#define %s%s_%s %d\n", prefix, field->key, field->names[i],
                          *(const int *)member == i);
    }
}

void source_append_pass(Buffer *glsl, const EffectPlan *plan, const EffectPass *pass, const char *prefix)
{
    append_switches(glsl, pass->switches.items, pass->switches.count, prefix);
    if (pass->library) {
        append_file(glsl, "effects/lib", pass->library, prefix);
        return;
    }
    append_switches(glsl, plan->switches.items, plan->switches.count, prefix);
    append_keys(glsl, plan->effect, prefix);
    append_file(glsl, "effects", plan->effect->descriptor->type, prefix);
}

static void append_call(Buffer *glsl, const EffectPlan *plan, size_t slot)
{
    if (plan->mask)
        buffer_printf(glsl, "    color = mix(color, %sapply(color, pixel), %scover(pixel.uv));\n",
                      prefix_of_effect(slot).text, prefix_of_mask(slot).text);
    else
        buffer_printf(glsl, "    color = %sapply(color, pixel);\n", prefix_of_effect(slot).text);
}

void source_append_effects(Buffer *glsl, const char *function, EffectPlan *const *plans, size_t count,
                           bool is_encoded, bool to_output)
{
    buffer_append_text(glsl, "#include \"effects/chain/prelude.glsl\"\n");
    for (size_t i = 0; i < count; i++) {
        source_append_pass(glsl, plans[i], plans[i]->apply, prefix_of_effect(i).text);
        if (plans[i]->mask)
            source_append_pass(glsl, plans[i], plans[i]->mask, prefix_of_mask(i).text);
    }

    // Colour stays encoded between neighbours that mix sRGB values, and from the last of them to the output.
    buffer_printf(glsl, "vec4 %s(vec4 color, Pixel pixel)\n{\n", function);
    for (size_t i = 0; i < count; i++) {
        if (plans[i]->mixes_srgb != is_encoded) {
            is_encoded = !is_encoded;
            buffer_printf(glsl, "    color = %s(color);\n", is_encoded ? "to_encoded" : "from_encoded");
        }
        append_call(glsl, plans[i], i);
    }
    if (to_output)
        buffer_printf(glsl, "    return %s(color);\n}\n", is_encoded ? "unpremultiply" : "encode_output");
    else
        buffer_printf(glsl, "    return %s(color);\n}\n", is_encoded ? "from_encoded" : "");
}
