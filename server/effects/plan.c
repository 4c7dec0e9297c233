#include "effects/plan.h"

#include "effects/mask.h"

#define NO_OBJECT "no object is named \"%s\""

static EffectPass *new_pass(Arena *arena, const char *function)
{
    return arena_copy(arena, &(EffectPass){.arena = arena, .function = function}, sizeof(EffectPass));
}

EffectPlan *effect_plan(const Effect *effect, const EffectScene *scene, Arena *arena, Problem *problem)
{
    EffectPlan *plan = ARENA_NEW(arena, EffectPlan, 1);
    *plan = (EffectPlan){.arena = arena, .problem = problem, .effect = effect, .scene = scene};
    plan->mixes_srgb = effect->descriptor->mixes_srgb;
    plan->input = plan_picture(plan, (Picture){.kind = PICTURE_INPUT});
    plan->apply = new_pass(arena, "apply");
    if (effect->descriptor->plan)
        effect->descriptor->plan(plan, effect->settings);
    if (GIVEN(effect, mask)) {
        plan->mask = new_pass(arena, "cover");
        mask_plan(plan, &effect->mask);
    }
    return plan;
}

Place plan_place(const EffectPlan *plan, const char *key)
{
    return key_place(&plan->effect->origin, key, plan->problem);
}

float plan_setting(EffectPlan *plan, EffectDefault fallback, bool is_given, float given)
{
    *LIST_PUSH(plan->arena, &plan->defaults) = fallback;
    return is_given ? given : fallback.value;
}

static bool has_object(const EffectPlan *plan, const char *name)
{
    return plan->scene->has_object(plan->scene->renderer, name);
}

void plan_check_objects(const EffectPlan *plan, StringList names, Place place)
{
    for (size_t i = 0; i < names.count; i++)
        if (!has_object(plan, names.items[i]))
            problem_at(place.problem, arena_printf(plan->arena, "%s/%zu", place.pointer, i), NO_OBJECT,
                       names.items[i]);
}

Bounds plan_object_bounds(const EffectPlan *plan, const char *name, const char *key)
{
    if (!has_object(plan, name))
        place_fail(plan_place(plan, key), NO_OBJECT, name);
    return plan->scene->bounds_of(plan->scene->renderer, (StringList){&name, 1});
}

float plan_share(const EffectPlan *plan, float share)
{
    return share * MIN(plan->scene->width, plan->scene->height);
}

PictureGrid plan_grid(const EffectPlan *plan, int texel_size)
{
    return (PictureGrid){.width = (plan->scene->width + texel_size - 1) / texel_size,
                         .height = (plan->scene->height + texel_size - 1) / texel_size,
                         .texel = {{texel_size, texel_size}}};
}

EffectPass *plan_pass(EffectPlan *plan, const char *function, PictureGrid grid)
{
    EffectPass *pass = new_pass(plan->arena, function);
    pass->result = plan_picture(plan, (Picture){.kind = PICTURE_PASS});
    pass->result->grid = grid;
    *LIST_PUSH(plan->arena, &plan->passes) = pass;
    return pass;
}

EffectPass *plan_packed_pass(EffectPlan *plan, const char *function, int columns, int rows)
{
    PictureGrid grid = {howmany(plan->scene->width, columns), howmany(plan->scene->height, rows),
                        .texel = {{columns, rows}}};
    EffectPass *pass = plan_pass(plan, function, grid);
    pass->result->is_exact = pass->result->is_integer = true;
    return pass;
}

EffectPass *plan_pass_over(EffectPlan *plan, const char *function, const EffectPass *under)
{
    EffectPass *pass = new_pass(plan->arena, function);
    pass->result = under->result;
    *LIST_PUSH(plan->arena, &plan->passes) = pass;
    return pass;
}

Picture *plan_picture(EffectPlan *plan, Picture picture)
{
    picture.index = plan->pictures.count;
    picture.grid = plan_grid(plan, 1);
    picture.channels = picture.channels ? picture.channels : 4;
    if (picture.asset.reference)
        plan->scene->load(plan->scene->renderer, &picture);
    Picture *kept = arena_copy(plan->arena, &picture, sizeof picture);
    *LIST_PUSH(plan->arena, &plan->pictures) = kept;
    return kept;
}

static const Picture *fine_picture(EffectPlan *plan, PictureKind kind, StringList names, int fineness)
{
    Picture *picture = plan_picture(plan, (Picture){.kind = kind, .objects = names});
    picture->grid = (PictureGrid){plan->scene->width * fineness, plan->scene->height * fineness,
                                  .texel = {{1.0f / fineness, 1.0f / fineness}}};
    return picture;
}

FineSurfaces plan_fine_surfaces(EffectPlan *plan, StringList names, int fineness)
{
    FineSurfaces surfaces = {.depth = fine_picture(plan, PICTURE_FINE_DEPTH, names, fineness)};
    surfaces.normals = fine_picture(plan, PICTURE_FINE_NORMALS, names, fineness);
    surfaces.ids = fine_picture(plan, PICTURE_FINE_IDS, names, fineness);
    return surfaces;
}

void pass_value(EffectPass *pass, UniformValue value)
{
    value.values = arena_copy(pass->arena, value.values, sizeof(float) * value.size * value.count);
    *LIST_PUSH(pass->arena, &pass->uniforms) = value;
}

static void pass_floats(EffectPass *pass, const char *name, const float *values, int size)
{
    pass_value(pass, (UniformValue){name, size, 1, values});
}

void pass_float(EffectPass *pass, const char *name, float value)
{
    pass_floats(pass, name, &value, 1);
}

void pass_vec2(EffectPass *pass, const char *name, vec2s value)
{
    pass_floats(pass, name, value.raw, 2);
}

void pass_vec3(EffectPass *pass, const char *name, vec3s value)
{
    pass_floats(pass, name, value.raw, 3);
}

void pass_vec4(EffectPass *pass, const char *name, vec4s value)
{
    pass_floats(pass, name, value.raw, 4);
}

void pass_mat3(EffectPass *pass, const char *name, mat3s value)
{
    pass_floats(pass, name, (const float *)&value, 9);
}

void pass_read(EffectPass *pass, const char *name, const Picture *picture)
{
    *LIST_PUSH(pass->arena, &pass->inputs) = (PassInput){name, picture, false};
}

void pass_read_texels(EffectPass *pass, const char *name, const Picture *picture)
{
    *LIST_PUSH(pass->arena, &pass->inputs) = (PassInput){name, picture, true};
}

void pass_keep_to_tiles(EffectPass *pass, const Picture *tiles)
{
    pass->tiles = tiles;
    pass_read(pass, "tiles", tiles);
}

void plan_switch(EffectPlan *plan, const char *name, bool is_on)
{
    *LIST_PUSH(plan->arena, &plan->switches) = (PassSwitch){name, is_on};
}

void pass_switch(EffectPass *pass, const char *name, bool is_on)
{
    *LIST_PUSH(pass->arena, &pass->switches) = (PassSwitch){name, is_on};
}
