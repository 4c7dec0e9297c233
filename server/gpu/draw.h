// Draws into the bound target.
#pragma once

#include "base/pixel_rect.h"
#include "gpu/mesh_buffer.h"
#include "gpu/pipeline.h"
#include "gpu/uniforms.h"

// Covers the viewport. A program that could not be had is NULL, and draws nothing.
void draw_fullscreen(Gpu *gpu, const Program *program, const Uniforms *uniforms);
void draw_fullscreen_blended(Gpu *gpu, const Program *program, const Uniforms *uniforms, Blending blending);

// The same within some rectangles of the target.
void draw_rects(Gpu *gpu, const Program *program, const Uniforms *uniforms, PixelRectList rects);

// Draws `count` triangles from `first` on, which the vertex shader places by gl_VertexID.
void draw_triangles(Gpu *gpu, const Program *program, const Uniforms *uniforms, const Pipeline *pipeline,
                    int first, int count);
void draw_points(Gpu *gpu, const Program *program, const Uniforms *uniforms, int count); // likewise

// Draws `count` instances from `first` on, with the program and the pipeline that were last applied.
void draw_instances(const Gpu *gpu, const MeshBuffer *mesh, size_t first, size_t count);

// One instance, with triangles of the mesh's vertices other than its own.
void draw_instance_by(const Gpu *gpu, const MeshBuffer *mesh, size_t instance, const uint32_t *indices,
                      size_t count);

// Whether the draws between these two calls have written anything. The second waits for them.
GLuint draw_probe_start(void);
bool draw_probe_finish(GLuint probe);
