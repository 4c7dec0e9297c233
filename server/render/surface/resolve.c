#include "render/surface/resolve.h"

#include "gpu/program.h"
#include "render/surface/background.h"

static void draw_in(PixelRect rect)
{
    glViewport(rect.x, rect.y, rect.width, rect.height);
    draw_fullscreen();
}

static void use_background(Frame *frame, const Target *whole, Buffer *defines)
{
    if (whole->shape.color == GL_RGBA8)
        buffer_append_text(defines, "#define TO_OUTPUT\n");
    background_use(frame, (vec4s){{1, 1, 0, 0}}, buffer_text(defines));
}

void resolve_tile(Frame *frame, const Target *tile, int x, int y, int scale, const Target *whole,
                  PixelRect area)
{
    Gpu *gpu = frame->context->gpu;
    int samples = tile->shape.samples;
    Buffer defines = {0};
    buffer_printf(&defines, "#define SAMPLES %d\n#define SCALE %d\n", samples, scale);
    target_bind(whole);
    if (tile->shape.color == FORMAT_PACKED) {
        buffer_append_text(&defines, "#define PACKED\n");
        use_background(frame, whole, &defines);
    } else {
        program_use(gpu,
                    &(ProgramSource){.fragment = "surface/resolve.frag", .defines = buffer_text(&defines)});
    }
    buffer_free(&defines);
    uniform_texture_of_kind(gpu, "u_tile", samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                            tile->color, SAMPLER_NEAREST);
    glUniform2i(uniform_location("u_corner"), x, y);
    draw_in(area);
}

void resolve_around(Frame *frame, const Target *whole, PixelRect area)
{
    int width = whole->shape.width, height = whole->shape.height;
    if (area.width == width && area.height == height)
        return;
    target_bind(whole);
    if (background_is_nothing(frame)) {
        glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
        return;
    }
    Buffer defines = {0};
    use_background(frame, whole, &defines);
    buffer_free(&defines);
    PixelRect sides[4];
    pixel_rect_surround((PixelRect){0, 0, width, height}, area, sides);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        draw_in(sides[i]);
}
