#include "render/chain/uniforms.h"

#include <stdio.h>

#include "gpu/program.h"
#include "render/fog_of_war.h"

UniformName uniform_name(const char *prefix, const char *name, const char *suffix)
{
    UniformName whole;
    snprintf(whole.text, sizeof whole.text, "%s%s%s", prefix, name, suffix);
    return whole;
}

static void set_floats(const char *name, const float *values, int size)
{
    GLint location = uniform_location(name);
    if (size == 1)
        glUniform1fv(location, 1, values);
    else if (size == 2)
        glUniform2fv(location, 1, values);
    else if (size == 3)
        glUniform3fv(location, 1, values);
    else if (size == 4)
        glUniform4fv(location, 1, values);
    else
        glUniformMatrix3fv(location, 1, GL_FALSE, values);
}

static void set_key(const Effect *effect, const Field *field, const char *name)
{
    const void *member = (const char *)effect->settings + field->offset;
    switch (field->type) {
    case FIELD_INT:
        uniform_int(name, *(const int *)member);
        break;
    case FIELD_NUMBER:
        set_floats(name, member, 1);
        break;
    case FIELD_VEC2:
        set_floats(name, member, 2);
        break;
    case FIELD_VEC3:
        set_floats(name, member, 3);
        break;
    case FIELD_VEC4:
        set_floats(name, member, 4);
        break;
    case FIELD_COLOR:
        if (effect->descriptor->mixes_srgb)
            set_floats(name, member, 4);
        else
            uniform_vec4(name, color_linear(*(const Color *)member));
        break;
    default:
        break;
    }
}

void pass_set_uniforms(Frame *frame, const EffectPlan *plan, const EffectPass *pass, const char *prefix)
{
    const Effect *effect = plan->effect;
    if (!pass->library && !pass->user_code) {
        const FieldTable *table = effect->descriptor->settings;
        for (const Field *field = table->fields; field < table->fields + table->field_count; field++)
            set_key(effect, field, uniform_name(prefix, field->key, "").text);
        if (effect->descriptor->reads_sight)
            fog_of_war_set_uniforms(frame, effect, prefix);
    }
    for (size_t i = 0; i < pass->uniforms.count; i++) {
        const PassUniform *uniform = &pass->uniforms.items[i];
        set_floats(uniform_name(prefix, uniform->name, "").text, uniform->values, uniform->size);
    }
}
