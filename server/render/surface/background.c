#include "render/surface/background.h"

#include <cglm/struct/vec2.h>

#include "gpu/program.h"
#include "render/chain.h"
#include "render/environment_background.h"
#include "render/surface/light_shader.h"

struct Background {
    const Texture *photo;
    const EnvironmentBackground *environment;
    GLuint fitted; // the photo resampled to the output, unless it already has its size
};

ScreenRect fit_rect(vec2s size, vec2s frame, Fit fit)
{
    vec2s scale = glms_vec2_div(frame, size);
    if (fit != FIT_STRETCH)
        scale = glms_vec2_fill(fit == FIT_COVER ? MAX(scale.x, scale.y) : MIN(scale.x, scale.y));
    vec2s fitted = glms_vec2_mul(size, scale);
    return (ScreenRect){glms_vec2_scale(glms_vec2_sub(frame, fitted), 0.5f), fitted};
}

Background *background_load(RenderContext *context, const Scene *scene)
{
    Background *background = ARENA_NEW(context->arena, Background, 1);
    const SceneBackground *keys = &scene->background;
    if (keys->image.reference) {
        background->photo = texture_of_asset(context, keys->image, TEXTURE_PHOTO);
        return background->photo ? background : NULL;
    }
    if (keys->environment) {
        background->environment = environment_background_load(context, &scene->environment, keys->blur);
        return background->environment ? background : NULL;
    }
    return background;
}

vec2s background_image_size(const Background *background)
{
    const Texture *photo = background->photo;
    return photo ? (vec2s){{(float)photo->width, (float)photo->height}} : glms_vec2_zero();
}

static ScreenRect photo_rect(const Frame *frame)
{
    vec2s output = {{(float)frame->view.width, (float)frame->view.height}};
    return fit_rect(background_image_size(frame->plan->background), output, frame->scene->background.fit);
}

bool background_is_opaque(const Frame *frame)
{
    const Background *background = frame->plan->background;
    if (background->environment || frame->scene->background.color.a == 1)
        return true;
    return background->photo && !background->photo->has_alpha && glms_vec2_max(photo_rect(frame).min) < 0.01f;
}

static void resample_photo(Frame *frame, GLuint destination)
{
    Gpu *gpu = frame->context->gpu;
    Target target = {.shape = {.width = frame->view.width, .height = frame->view.height}};
    glGenFramebuffers(1, &target.framebuffer);
    target_bind(&target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, destination, 0);
    ScreenRect rect = photo_rect(frame);
    program_use(gpu, &(ProgramSource){.fragment = "surface/fit_photo.frag"});
    uniform_texture(gpu, "u_photo", frame->plan->background->photo->name, SAMPLER_NEAREST);
    uniform_vec2("u_corner", rect.min);
    uniform_vec2("u_size", rect.size);
    draw_fullscreen();
    glDeleteFramebuffers(1, &target.framebuffer);
}

void background_prepare(Frame *frame)
{
    Background *background = frame->plan->background;
    const Texture *photo = background->photo;
    const int how[] = {frame->view.width, frame->view.height, (int)frame->scene->background.fit};
    if (!photo || (photo->width == how[0] && photo->height == how[1]))
        return;
    Digest key = digest_with(photo->key, how, sizeof how);
    const Texture *fitted = cache_find(frame->context->cache, key);
    if (!fitted) {
        fitted = texture_create(frame->context, key, how[0], how[1], GL_RGBA16F, 1);
        resample_photo(frame, fitted->name);
    }
    background->fitted = fitted->name;
}

static bool is_a_color(const Background *background)
{
    return !background->photo && !background->environment;
}

bool background_is_nothing(const Frame *frame)
{
    return is_a_color(frame->plan->background) && frame->scene->background.color.a == 0;
}

void background_use(Frame *frame, vec4s to_canvas, const char *more_defines)
{
    Gpu *gpu = frame->context->gpu;
    const Background *background = frame->plan->background;
    const SceneBackground *keys = &frame->scene->background;
    const char *leading = background_is_nothing(frame) ? NULL : chain_leading_source(frame->chain);
    Buffer defines = {0};
    buffer_append_text(&defines, more_defines);
    if (background->photo)
        buffer_append_text(&defines, background->fitted ? "#define FITTED_PHOTO\n" : "#define PHOTO\n");
    if (background->environment)
        buffer_append_text(&defines,
                           keys->blur > 0 ? "#define SKY\n#define ENVIRONMENT_BLUR\n" : "#define SKY\n");
    buffer_append_text(&defines, leading ? "#define LEADING_EFFECTS\n" : "");
    display_append_defines(&frame->plan->lighting, &defines);
    program_use(gpu, &(ProgramSource){.fragment = "surface/background.frag",
                                      .defines = buffer_text(&defines),
                                      .generated = leading});
    buffer_free(&defines);

    view_set_uniforms(&frame->view);
    display_set_uniforms(&frame->plan->lighting);
    uniform_vec4("u_to_canvas", to_canvas);
    uniform_vec4("u_color", color_premultiplied(keys->color));
    if (background->photo)
        uniform_texture(gpu, "u_photo", background->fitted ? background->fitted : background->photo->name,
                        SAMPLER_NEAREST);
    if (background->environment)
        environment_set_background_uniforms(gpu, background->environment, &frame->scene->environment);
    if (leading)
        chain_set_leading_uniforms(frame->chain);
}

void background_draw(Frame *frame, const Tile *tile)
{
    if (background_is_nothing(frame) ||
        (is_a_color(frame->plan->background) && !chain_leading_source(frame->chain))) {
        glClearBufferfv(GL_COLOR, 0, color_premultiplied(frame->scene->background.color).raw);
        return;
    }
    background_use(frame, tile->to_canvas, "");
    draw_fullscreen();
}
