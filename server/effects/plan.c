#include "effects/plan.h"

#include <string.h>

static EffectPass *new_pass(EffectPlan *plan, const char *function, int width, int height)
{
    EffectPass *pass = ARENA_NEW(plan->arena, EffectPass, 1);
    pass->arena = plan->arena;
    pass->file = plan->effect->descriptor->type;
    pass->function = function;
    pass->result = (Picture){.kind = PICTURE_PASS, .width = width, .height = height, .pass = pass};
    return pass;
}

EffectPlan *effect_plan(const Effect *effect, const EffectScene *scene, Arena *arena, Problem *problem)
{
    EffectPlan *plan = ARENA_NEW(arena, EffectPlan, 1);
    *plan = (EffectPlan){.arena = arena, .problem = problem, .effect = effect, .scene = scene};
    plan->input = plan_picture(plan, (Picture){.kind = PICTURE_INPUT});
    plan->apply = new_pass(plan, "apply", scene->width, scene->height);
    if (effect->descriptor->plan)
        effect->descriptor->plan(plan, effect->settings);
    return plan;
}

void plan_fail(EffectPlan *plan, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(plan->arena, format, arguments);
    va_end(arguments);
    const char *pointer = arena_printf(plan->arena, "%s/%s", plan->effect->origin.pointer, key);
    problem_at(plan->problem, pointer, "%s", message);
}

EffectPass *plan_pass(EffectPlan *plan, const char *function, int width, int height)
{
    EffectPass *pass = new_pass(plan, function, width, height);
    *LIST_PUSH(plan->arena, &plan->passes) = pass;
    return pass;
}

const Picture *plan_picture(EffectPlan *plan, Picture picture)
{
    if (picture.width == 0) {
        picture.width = plan->scene->width;
        picture.height = plan->scene->height;
    }
    return arena_copy(plan->arena, &picture, sizeof picture);
}

void plan_switch(EffectPlan *plan, const char *name, bool is_on)
{
    *LIST_PUSH(plan->arena, &plan->switches) = (PlanSwitch){name, is_on};
}

static void add_uniform(EffectPass *pass, const char *name, const float *values, int size)
{
    PassUniform *uniform = LIST_PUSH(pass->arena, &pass->uniforms);
    uniform->name = name;
    uniform->size = size;
    memcpy(uniform->values, values, size * sizeof *values);
}

void pass_float(EffectPass *pass, const char *name, float value)
{
    add_uniform(pass, name, &value, 1);
}

void pass_vec2(EffectPass *pass, const char *name, vec2s value)
{
    add_uniform(pass, name, value.raw, 2);
}

void pass_vec3(EffectPass *pass, const char *name, vec3s value)
{
    add_uniform(pass, name, value.raw, 3);
}

void pass_vec4(EffectPass *pass, const char *name, vec4s value)
{
    add_uniform(pass, name, value.raw, 4);
}

void pass_mat3(EffectPass *pass, const char *name, mat3s value)
{
    add_uniform(pass, name, (const float *)value.raw, 9);
}

void pass_read(EffectPass *pass, const char *name, const Picture *picture)
{
    *LIST_PUSH(pass->arena, &pass->inputs) = (PassInput){name, picture};
}
