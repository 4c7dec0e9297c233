// The least that a 64 x 64 frame of one box can cost: a draw and a readback, with no antialiasing, no
// shadow, no JSON, no PNG and no HTTP. Prints the median in milliseconds.
#include <stdio.h>
#include <stdlib.h>

#include "gpu/target.h"

enum { SIDE = 64, FRAMES = 501 };

static const char VERTEX[] =
    "#version 300 es\n"
    "uniform float u_angle;\n"
    "out vec3 v_normal;\n"
    "void main() {\n"
    "    int face = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];\n"
    "    vec3 n = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);\n"
    "    vec3 p = 0.5 * n + n.yzx * (float(corner & 1) - 0.5) + n.zxy * (float(corner >> 1) - 0.5);\n"
    "    float c = cos(u_angle), s = sin(u_angle);\n"
    "    mat3 tilt = mat3(1, 0, 0, 0, 0.94, 0.34, 0, -0.34, 0.94);\n"
    "    mat3 turn = tilt * mat3(c, 0, -s, 0, 1, 0, s, 0, c);\n"
    "    v_normal = turn * n;\n"
    "    p = turn * p;\n"
    "    gl_Position = vec4(2.4 * p.xy, -p.z, 3.0 - p.z);\n"
    "}\n";

static const char FRAGMENT[] = "#version 300 es\n"
                               "precision highp float;\n"
                               "in vec3 v_normal;\n"
                               "out vec4 color;\n"
                               "void main() {\n"
                               "    float light = max(dot(v_normal, vec3(0.48, 0.8, 0.36)), 0.0);\n"
                               "    color = vec4(vec3(0.2 + 0.8 * light), 1.0);\n"
                               "}\n";

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static int compare_times(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

int main(void)
{
    Problem problem = {0};
    Gpu *gpu = gpu_open(getenv("BLITD_DEVICE"), false, &problem);
    if (!gpu) {
        fprintf(stderr, "%s\n", problem.errors.items[0].message);
        return 1;
    }
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, VERTEX);
    attach(program, GL_FRAGMENT_SHADER, FRAGMENT);
    glLinkProgram(program);
    glUseProgram(program);
    GLint angle = glGetUniformLocation(program, "u_angle");
    target_bind(target_acquire(
        gpu, (TargetShape){.width = SIDE, .height = SIDE, .color = GL_RGBA8, .depth = GL_DEPTH_COMPONENT24}));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glClearDepthf(1);

    static uint8_t pixels[SIDE][SIDE][4];
    double times[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = clock_ms();
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniform1f(angle, 0.01f * frame);
        glDrawArrays(GL_TRIANGLES, 0, 36);
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        times[frame] = clock_ms() - start;
    }
    gpu_close(gpu);
    if (pixels[SIDE / 2][SIDE / 2][3] != 255) {
        fprintf(stderr, "the box was not drawn\n");
        return 1;
    }
    qsort(times, FRAMES, sizeof *times, compare_times);
    printf("%.3f ms\n", times[FRAMES / 2]);
    return 0;
}
