#include "render/color/background.h"

#include "gpu/draw.h"
#include "gpu/texture.h"
#include "render/color/lights.h"
#include "render/draw/photo_cut.h"
#include "render/resources/panorama.h"
#include "render/resources/textures.h"

static bool photo_needs_fitting(const World *world)
{
    const Bitmap *photo = world->background.photo;
    return photo->width != world->view.width || photo->height != world->view.height;
}

static const char *kind_define(const World *world)
{
    const Background *background = &world->background;
    if (background->photo)
        return photo_needs_fitting(world) ? "#define FITTED_PHOTO\n" : "#define PHOTO\n";
    if (background->is_plain)
        return "";
    return background->keys->blur > 0 ? "#define PANORAMA\n#define BLURRED_PANORAMA\n" : "#define PANORAMA\n";
}

bool background_plan(const Stage *stage, const SurfaceEffects *effects, BackgroundPlan *plan)
{
    const World *world = stage->world;
    const Background *background = &world->background;
    bool has_effects = effects->are_applied && !background->is_nothing;
    *plan = (BackgroundPlan){
        .stage = stage,
        .source = {.fragment = "surface/background.frag",
                   .defines = arena_printf(stage->context->arena, "%s%s%s%s", kind_define(world),
                                           GIVEN(background->keys, ground) ? "#define GROUND\n" : "",
                                           has_effects ? "#define BACKGROUND_EFFECTS\n" : "",
                                           display_defines(&world->lighting)),
                   .generated = has_effects ? effects->source : NULL},
        .is_a_clear = background->is_plain && !has_effects,
        .uniforms = stage_uniforms(stage),
    };
    uniforms_add(&plan->uniforms, &effects->uniforms);
    uniform_vec4(&plan->uniforms, "u_color", color_premultiplied(background->keys->color));
    uniform_vec2(&plan->uniforms, "u_ground",
                 (vec2s){{background->keys->ground.height, background->keys->ground.radius}});
    uniform_float(&plan->uniforms, "u_exposure_gain", world->lighting.exposure_gain);
    return background->is_plain || background->photo ||
           panorama_load(stage->context, &world->scene->environment, background->keys->blur, &plan->uniforms);
}

static GLuint fitted_photo(const Stage *stage)
{
    const Background *background = &stage->world->background;
    const int how[] = {stage->world->view.width, stage->world->view.height, (int)background->keys->fit};
    Digest key = digest_with(background->photo->key, how, sizeof how);
    GLuint fitted = kept_texture_find(stage->context, key);
    const Program *program =
        fitted ? NULL : program_get(stage->gpu, &(ProgramSource){.fragment = "surface/fit_photo.frag"});
    if (!program)
        return fitted;
    Uniforms uniforms = stage_uniforms(stage);
    uniform_texture(&uniforms, "u_photo", texture_of_bitmap(background->photo), SAMPLER_NEAREST);
    uniform_vec2(&uniforms, "u_corner", background->photo_rect.min);
    uniform_vec2(&uniforms, "u_size", background->photo_rect.size);
    fitted = kept_texture_add(stage->context, key, how[0], how[1], GL_RGBA16F, 1);
    texture_bind_as_target(stage->gpu, fitted, how[0], how[1]);
    draw_fullscreen(stage->gpu, program, &uniforms);
    return fitted;
}

const Uniforms *background_prepare(const BackgroundPlan *plan)
{
    const Stage *stage = plan->stage;
    const World *world = stage->world;
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, &plan->uniforms);
    view_add_uniforms(&world->view, &uniforms);
    uniform_vec4(&uniforms, "u_to_canvas", (vec4s){{1, 1, 0, 0}});
    if (world->background.photo)
        uniform_texture(&uniforms, "u_photo",
                        photo_needs_fitting(world) ? fitted_photo(stage)
                                                   : texture_of_bitmap(world->background.photo),
                        SAMPLER_NEAREST);
    return arena_copy(uniforms.arena, &uniforms, sizeof uniforms);
}

void background_draw(const BackgroundPlan *plan, const Uniforms *prepared, const Target *target,
                     const Tile *tile)
{
    const Stage *stage = plan->stage;
    if (plan->is_a_clear) {
        target_clear_color(target, 0, color_premultiplied(stage->world->background.keys->color));
        return;
    }
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, prepared);
    uniforms_add(&uniforms, tile ? &tile->uniforms : NULL);
    draw_fullscreen(stage->gpu, program_get(stage->gpu, &plan->source), &uniforms);
}

// The first draw takes away the matte's share of the picture, and the second adds that share of the photo.
void background_draw_foreground(const BackgroundPlan *plan, const Uniforms *prepared, const Target *picture)
{
    const Stage *stage = plan->stage;
    if (!stage->world->background.foreground)
        return;
    Uniforms uniforms = stage_uniforms(stage);
    uniforms_add(&uniforms, prepared);
    uniform_texture(&uniforms, "u_photo_cut", photo_cut_map(stage), SAMPLER_NEAREST);
    ProgramSource making_room = {.fragment = "surface/foreground.frag"}, adding = plan->source;
    adding.fragment = making_room.fragment;
    adding.defines = arena_printf(uniforms.arena, "%s#define ADDS_PHOTO\n", adding.defines);
    target_bind(picture);
    draw_fullscreen_blended(stage->gpu, program_get(stage->gpu, &making_room), &uniforms, BLENDING_PRODUCT);
    draw_fullscreen_blended(stage->gpu, program_get(stage->gpu, &adding), &uniforms, BLENDING_SUM);
}

ProgramSource background_unpacking(const BackgroundPlan *plan, Unpacked unpacked, bool to_output)
{
    bool has_surfaces = unpacked != UNPACKS_NOTHING;
    ProgramSource source = plan->source;
    source.defines = arena_printf(
        plan->stage->context->arena, "%s%s%s%s%s", source.defines,
        has_surfaces ? canvas_resolve_defines(plan->stage, true) : "", has_surfaces ? "#define PACKED\n" : "",
        unpacked == UNPACKS_CATCHERS ? "#define CATCHERS\n" : "", to_output ? "#define TO_OUTPUT\n" : "");
    return source;
}
