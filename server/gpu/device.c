#include "gpu/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MAX_DEVICES = 32, SAMPLES = 4, LEAST_TEXTURE_SIZE = 4096 };

// One way to a display: an enumerated device, or else Mesa's surfaceless platform.
typedef struct {
    EGLDeviceEXT device;
    bool is_software;
} Candidate;

typedef struct {
    Candidate items[MAX_DEVICES + 1];
    int count;
} Candidates;

static const char NO_DRIVER[] = "its driver did not load";
static const char MESA_HINT[] = "install Mesa's EGL and drivers (Debian: libegl-mesa0 and libgl1-mesa-dri)";
static const char GPU_HINT[] = "a GPU needs its driver's EGL library and access to /dev/dri/renderD* or "
                               "/dev/nvidia*; an NVIDIA container also needs "
                               "NVIDIA_DRIVER_CAPABILITIES=graphics,utility";

static bool lists(const char *extensions, const char *name)
{
    return extensions && strstr(extensions, name);
}

// Hardware first, then the surfaceless platform, which may find a GPU that was not listed, then software.
static Candidates find_candidates(void)
{
    Candidates found = {0};
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    PFNEGLQUERYDEVICESEXTPROC query_devices = (void *)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_string = (void *)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES], software = NULL;
    EGLint count = 0;
    if (lists(extensions, "EGL_EXT_platform_device") && query_devices && query_string)
        query_devices(MAX_DEVICES, devices, &count);
    for (int i = 0; i < count; i++) {
        if (lists(query_string(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software"))
            software = devices[i];
        else
            found.items[found.count++] = (Candidate){.device = devices[i]};
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless") && (found.count > 0 || !software))
        found.items[found.count++] = (Candidate){0};
    if (software)
        found.items[found.count++] = (Candidate){.device = software, .is_software = true};
    return found;
}

void device_close(Gpu *gpu)
{
    eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (gpu->context)
        eglDestroyContext(gpu->display, gpu->context);
    eglTerminate(gpu->display);
    eglReleaseThread();
    gpu->display = gpu->context = NULL;
}

const char *device_version(void)
{
    return (const char *)glGetString(GL_VERSION);
}

static bool can_multisample(void)
{
    GLint color_samples = 0, depth_samples = 0;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &color_samples);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depth_samples);
    if (MIN(color_samples, depth_samples) < SAMPLES)
        return false;
    // Those limits need not hold for floating-point formats.
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, GL_RGBA16F, 1, 1, GL_TRUE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    bool is_complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    return is_complete && glGetError() == GL_NO_ERROR;
}

// Of the current context. NULL if it lacks nothing.
static const char *find_lack(void)
{
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    GLint texture_size = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_size);
    if (!lists(extensions, "GL_EXT_color_buffer_float"))
        return "it lacks GL_EXT_color_buffer_float, and so cannot draw to floating-point targets";
    if (!lists(extensions, "GL_EXT_clip_control"))
        return "it lacks clip control (GL_EXT_clip_control), which reversed depth needs";
    if (!can_multisample())
        return "it lacks multisampling with 4 samples of floating-point colour and of depth";
    if (!lists(extensions, "GL_OES_sample_variables"))
        return "it lacks GL_OES_sample_variables, and so cannot shade single samples";
    return texture_size < LEAST_TEXTURE_SIZE ? "it lacks textures of 4096 pixels a side" : NULL;
}

// Where the driver can, the context tells of a reset of its device.
static EGLContext create_context(EGLDisplay display)
{
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                           3,
                           EGL_CONTEXT_MINOR_VERSION,
                           1,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT,
                           EGL_NONE};
    if (!lists(eglQueryString(display, EGL_EXTENSIONS), "EGL_EXT_create_context_robustness"))
        attributes[4] = EGL_NONE;
    eglBindAPI(EGL_OPENGL_ES_API);
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

// Returns NULL on success, or else what went wrong.
static const char *open_candidate(Gpu *gpu, Candidate candidate)
{
    EGLenum platform = candidate.device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
    gpu->display = eglGetPlatformDisplay(platform, candidate.device, NULL);
    if (!gpu->display || !eglInitialize(gpu->display, NULL, NULL))
        return NO_DRIVER;
    gpu->context = create_context(gpu->display);
    bool is_current =
        gpu->context && eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gpu->context);
    const char *fault = is_current ? find_lack() : "it has no surfaceless OpenGL ES 3.1";
    if (fault) {
        device_close(gpu);
        return fault;
    }
    gpu->renderer_name = (const char *)glGetString(GL_RENDERER);
    gpu->is_software = candidate.is_software || strstr(gpu->renderer_name, "llvmpipe");
    return NULL;
}

static bool is_wanted(const Gpu *gpu, int index, const char *wanted)
{
    if (!wanted)
        return true;
    if (strcmp(wanted, "software") == 0)
        return gpu->is_software;
    if (wanted[strspn(wanted, "0123456789")])
        return strcasestr(gpu->renderer_name, wanted);
    char number[16];
    snprintf(number, sizeof number, "%d", index);
    return strcmp(wanted, number) == 0;
}

bool device_open(Gpu *gpu, const char *wanted, bool require_gpu, Problem *problem)
{
    Candidates candidates = find_candidates();
    const char *fault = "EGL lists none";
    bool any_opened = false, gpu_opened = false;
    for (int i = 0; i < candidates.count; i++) {
        const char *candidate_fault = open_candidate(gpu, candidates.items[i]);
        if (candidate_fault) {
            if (candidate_fault != NO_DRIVER || i == 0) // a lack says more
                fault = candidate_fault;
            continue;
        }
        if (is_wanted(gpu, i, wanted) && !(require_gpu && gpu->is_software)) {
            // For tests: draws as on a GPU, without the measures that only suit a software renderer.
            gpu->is_software &= !getenv("BLITD_GPU_PATH");
            return true;
        }
        any_opened = true;
        gpu_opened |= !gpu->is_software;
        device_close(gpu);
    }
    bool wants_software = wanted && strcmp(wanted, "software") == 0;
    if (require_gpu && !gpu_opened)
        return problem_fail(problem, STATUS_UNAVAILABLE, "--require-gpu is set and no GPU was found: %s",
                            GPU_HINT);
    if (any_opened && wants_software && !require_gpu)
        return problem_fail(problem, STATUS_UNAVAILABLE, "no software renderer: %s", MESA_HINT);
    if (any_opened)
        return problem_fail(problem, STATUS_UNAVAILABLE, "no %s matches \"%s\"; `blitd info` lists them",
                            require_gpu ? "GPU" : "device", wanted);
    return problem_fail(problem, STATUS_UNAVAILABLE, "no usable EGL device (%s): %s", fault, MESA_HINT);
}

int device_share_out(const char *const *names, int count, int worker)
{
    int alike[MAX_DEVICES + 1], alike_count = 0;
    for (int i = 0; i < count; i++)
        if (names[i] && (alike_count == 0 || strcmp(names[i], names[alike[0]]) == 0))
            alike[alike_count++] = i;
    return alike_count ? alike[worker % alike_count] : -1;
}

const char *device_for_worker(const char *wanted, int worker, Arena *arena)
{
    Candidates candidates = find_candidates();
    int gpus = 0; // they come first
    while (gpus < candidates.count && candidates.items[gpus].device && !candidates.items[gpus].is_software)
        gpus++;
    const char *names[MAX_DEVICES] = {0};
    for (int i = 0; gpus > 1 && i < gpus; i++) {
        Gpu gpu = {0};
        if (open_candidate(&gpu, candidates.items[i]))
            continue;
        if (!gpu.is_software && is_wanted(&gpu, i, wanted))
            names[i] = arena_printf(arena, "%s", gpu.renderer_name);
        device_close(&gpu);
    }
    int index = device_share_out(names, gpus, worker);
    return index < 0 ? wanted : arena_printf(arena, "%d", index);
}

void gpu_describe_devices(Buffer *text)
{
    Candidates candidates = find_candidates();
    bool has_gpu = false, has_software = false;
    for (int i = 0; i < candidates.count; i++) {
        Gpu gpu = {0};
        const char *fault = open_candidate(&gpu, candidates.items[i]);
        if (fault) {
            buffer_printf(text, "%d: unusable: %s\n", i, fault);
            continue;
        }
        buffer_printf(text, "%d: %s, %s (%s)\n", i, gpu.renderer_name, device_version(),
                      gpu.is_software ? "software" : "GPU");
        *(gpu.is_software ? &has_software : &has_gpu) = true;
        device_close(&gpu);
    }
    if (!has_gpu)
        buffer_printf(text, "no GPU: %s\n", GPU_HINT);
    if (!has_software)
        buffer_printf(text, "no software renderer: %s\n", MESA_HINT);
}
