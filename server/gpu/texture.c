#include "gpu/texture.h"

#include <math.h>

#include "gpu/pipeline.h"

size_t format_bytes(GLenum format)
{
    switch (format) {
    case 0:
        return 0;
    case GL_R8:
        return 1;
    case GL_RG8:
    case GL_R16F:
    case GL_DEPTH_COMPONENT16:
        return 2;
    case GL_RGBA16F:
    case GL_RG32F:
    case GL_RG32UI:
    case GL_DEPTH32F_STENCIL8:
        return 8;
    case GL_RGBA32F:
    case GL_RGBA32UI:
        return 16;
    default:
        return 4;
    }
}

bool format_is_integer(GLenum format)
{
    return format == GL_R32UI || format == GL_RG32UI || format == GL_RGBA32UI;
}

int texture_levels(int width, int height)
{
    return ilogbf((float)MAX(width, height)) + 1;
}

size_t texture_bytes(int width, int height, GLenum format, int levels)
{
    size_t size = (size_t)width * height * format_bytes(format);
    return levels > 1 ? size + size / 3 : size;
}

GLuint texture_create(int width, int height, GLenum format, int levels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    return texture;
}

// llvmpipe's code depends on whether each side is a power of two, and on whether there are mipmaps.
static int small_side_like(int side)
{
    return side == 1 ? 1 : powerof2(side) ? 2 : 3;
}

GLuint texture_stand_in(int width, int height, GLenum format, int levels)
{
    return texture_create(small_side_like(width), small_side_like(height), format, MIN(levels, 2));
}

GLuint texture_of_lattice(int side, const float *rgb)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_3D, texture);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB16F, side, side, side, 0, GL_RGB, GL_FLOAT, rgb);
    return texture;
}

void texture_delete(GLuint texture)
{
    glDeleteTextures(1, &texture);
}

void texture_write(GLuint texture, int level, PixelRect rect, GLenum format, GLenum type, const void *pixels)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, level, rect.x, rect.y, rect.width, rect.height, format, type, pixels);
}

void texture_make_mipmaps(GLuint texture)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void texture_bind_as_target(Gpu *gpu, GLuint texture, int width, int height)
{
    draws_paint(true);
    glDeleteFramebuffers(1, &gpu->joint_framebuffer);
    glGenFramebuffers(1, &gpu->joint_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, gpu->joint_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glViewport(0, 0, width, height);
}

void texture_copy_level(GLuint texture, int level, PixelRect to)
{
    GLuint source;
    glGenFramebuffers(1, &source);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, level);
    glBlitFramebuffer(0, 0, to.width, to.height, to.x, to.y, to.x + to.width, to.y + to.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(1, &source);
}
