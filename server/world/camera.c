#include "world/camera.h"

#include <cglm/struct.h>

#include "base/components.h"
#include "world/framing.h"
#include "world/selection.h"

// The nearest that an automatic near plane comes, as a share of the furthest depth and of the target's.
#define NEAR_SHARE 1e-7f
#define NEAR_SHARE_OF_FOCUS 1e-4f
enum { TURN_STEP_DEGREES = 10 };

static void set_fov(View *view, float degrees)
{
    view->focal.x = view->focal.y = (float)view->height / 2 / tanf(glm_rad(degrees) / 2);
}

static void set_view_height(View *view, float metres)
{
    view->orthographic = true;
    view->focal.x = view->focal.y = (float)view->height / metres;
}

static void set_intrinsics(View *view, const SceneIntrinsics *intrinsics, const Background *background)
{
    vec2s output = {{(float)view->width, (float)view->height}};
    const Bitmap *photo = background->photo;
    vec2s natural = photo ? (vec2s){{(float)photo->width, (float)photo->height}} : output;
    vec2s size =
        GIVEN(intrinsics, width) ? (vec2s){{(float)intrinsics->width, (float)intrinsics->height}} : natural;
    ScreenRect rect = fit_rect(photo ? natural : size, output, background->keys->fit);
    vec2s scale = glms_vec2_div(rect.size, size);
    view->focal = glms_vec2_mul((vec2s){{intrinsics->fx, intrinsics->fy}}, scale);
    // OpenCV counts from the first pixel's centre, and we from its corner.
    view->center = glms_vec2_muladd((vec2s){{intrinsics->cx + 0.5f, intrinsics->cy + 0.5f}}, scale, rect.min);
    for (size_t i = 0; i < intrinsics->distortion.count; i++) {
        view->distortion[i] = intrinsics->distortion.items[i];
        view->is_distorted |= view->distortion[i] != 0;
    }
}

static vec3s from_opencv_world(vec3s vector, WorldUp world_up)
{
    return world_up == WORLD_UP_Z ? (vec3s){{vector.x, vector.z, -vector.y}} : vector;
}

static void set_opencv_pose(View *view, const SceneCamera *camera)
{
    float angle = glms_vec3_norm(camera->rvec);
    mat4s to_world = angle > 1e-7f ? glms_rotate_make(-angle, camera->rvec) : glms_mat4_identity();
    vec3s position = glms_mat4_mulv3(to_world, glms_vec3_negate(camera->tvec), 0);
    view->position = from_opencv_world(position, camera->world_up);
    view->right = from_opencv_world(glms_vec3(to_world.col[0]), camera->world_up);
    view->up = from_opencv_world(glms_vec3_negate(glms_vec3(to_world.col[1])), camera->world_up);
    view->forward = from_opencv_world(glms_vec3(to_world.col[2]), camera->world_up);
    float distance = glms_vec3_norm(camera->tvec);
    view->target = glms_vec3_muladds(view->forward, distance > 0 ? distance : 1, view->position);
}

static void aim_from_orbit(View *view, const SceneCamera *camera, float azimuth)
{
    float around = glm_rad(fmodf(azimuth, 360)), above = glm_rad(camera->orbit.elevation);
    vec3s outward = {{sinf(around) * cosf(above), sinf(above), cosf(around) * cosf(above)}};
    // Over a pole the azimuth still says which way is up.
    vec3s northward = {{-sinf(around) * sinf(above), cosf(above), -cosf(around) * sinf(above)}};
    view_aim(view, glms_vec3_negate(outward), GIVEN(camera, up) ? camera->up : northward);
}

static bool camera_circles(const Scene *scene)
{
    return scene->sequence.turntable || scene_animates(scene, &scene->camera.orbit.azimuth);
}

// Aims the view as the camera does from another side of its circle.
static void aim_from_side(View *view, const SceneCamera *camera, float azimuth)
{
    if (GIVEN(camera, position)) {
        vec3s arm = glms_vec3_sub(camera->position, camera->target);
        float around = glm_rad(azimuth), radius = hypotf(arm.x, arm.z);
        view_aim(view, (vec3s){{-sinf(around) * radius, -arm.y, -cosf(around) * radius}}, camera->up);
    } else {
        aim_from_orbit(view, camera, azimuth);
    }
}

typedef float Measure(ItemList items, const View *view, float margin);

// A camera that circles takes the most that any side needs, so that it does not pump in and out.
static float measure_orbit(const CameraSubject *subject, View view, Measure *measure)
{
    const SceneCamera *camera = &subject->scene->camera;
    if (!camera_circles(subject->scene))
        return measure(subject->framed, &view, camera->margin);
    float most = 0;
    for (int azimuth = 0; azimuth < 360; azimuth += TURN_STEP_DEGREES) {
        aim_from_side(&view, camera, (float)azimuth);
        most = fmaxf(most, measure(subject->framed, &view, camera->margin));
    }
    return most;
}

static float measure_clearance(ItemList items, const View *view, float margin)
{
    (void)margin;
    return framing_clearance(items, view);
}

static bool is_framed_tightly(const CameraSubject *subject)
{
    const SceneCamera *camera = &subject->scene->camera;
    return camera->framing == FRAMING_TIGHT && !GIVEN(camera, target) && !camera_is_placed(camera) &&
           !bounds_is_empty(subject->bounds);
}

// A camera that circles keeps one place relative to the axis, so that the subject does not wobble.
static void set_tight_view(const CameraSubject *subject, View *view)
{
    const SceneCamera *camera = &subject->scene->camera;
    view->target = bounds_center(subject->bounds);
    aim_from_orbit(view, camera, camera->orbit.azimuth);
    View views[360 / TURN_STEP_DEGREES] = {*view};
    size_t count = camera_circles(subject->scene) ? COUNT_OF(views) : 1;
    for (size_t i = 0; count > 1 && i < count; i++) {
        views[i] = *view;
        aim_from_orbit(&views[i], camera, (float)(i * TURN_STEP_DEGREES));
    }
    TightFraming framing = framing_tight(subject->framed, views, count, camera->margin);
    view->target = glms_vec3_muladds(view->up, framing.shift.y,
                                     glms_vec3_muladds(view->right, framing.shift.x, view->target));
    view->position = glms_vec3_muladds(view->forward, -framing.distance, view->target);
    if (view->orthographic)
        set_view_height(view, GIVEN(camera, view_height) ? camera->view_height : framing.height);
}

static void set_orbit_pose(const CameraSubject *subject, View *view)
{
    const SceneCamera *camera = &subject->scene->camera;
    aim_from_orbit(view, camera, camera->orbit.azimuth);
    float distance = camera->orbit.distance;
    if (!GIVEN(&camera->orbit, distance)) {
        if (!bounds_is_empty(subject->bounds))
            view->target = bounds_center(subject->bounds);
        TAKE_GIVEN(camera, target, &view->target);
        distance = measure_orbit(subject, *view, view->orthographic ? measure_clearance : framing_distance);
    }
    view->position = glms_vec3_muladds(view->forward, -distance, view->target);
}

static bool set_from_model(const CameraSubject *subject, View *view, Problem *problem)
{
    const Placement *placement = subject->placement;
    const SceneCamera *keys = &subject->scene->camera;
    Place place = key_place(&keys->origin, "from_model", problem);
    if (!placement->camera_model)
        return place_fail(place, "no model in the scene has a camera");
    int index = selector_index(keys->from_model, placement->camera_model->camera_names, "camera", place);
    for (size_t i = 0; i < placement->cameras.count; i++) {
        const PosedCamera *camera = &placement->cameras.items[i];
        if (camera->index != index)
            continue;
        if (camera->orthographic)
            set_view_height(view, camera->view_height);
        else
            set_fov(view, camera->fov);
        view->position = glms_vec3(camera->matrix.col[3]);
        view_aim(view, glms_vec3_negate(glms_vec3(camera->matrix.col[2])), glms_vec3(camera->matrix.col[1]));
        view->target = glms_vec3_add(view->position, view->forward);
        view->near = GIVEN(keys, near) ? keys->near : camera->near;
        view->far = GIVEN(keys, far) || camera->far == 0 ? view->far : camera->far;
        return true;
    }
    return index >= 0 && place_fail(place, "camera %d is on no node of the model's scene", index);
}

// Planes that the scene leaves open are NAN.
static bool set_pose_and_lens(const CameraSubject *subject, View *view, Problem *problem)
{
    const SceneCamera *camera = &subject->scene->camera;
    view->center = (vec2s){{(float)view->width / 2, (float)view->height / 2}};
    view->near = GIVEN(camera, near) ? camera->near : NAN;
    view->far = GIVEN(camera, far) ? camera->far : NAN;
    if (GIVEN(camera, from_model))
        return set_from_model(subject, view, problem);

    view->orthographic = camera->projection == PROJECTION_ORTHOGRAPHIC;
    if (GIVEN(camera, intrinsics))
        set_intrinsics(view, &camera->intrinsics, subject->background);
    else
        set_fov(view, camera->fov);

    if (is_framed_tightly(subject)) {
        set_tight_view(subject, view);
        return true;
    }
    view->target = camera->target;
    if (camera_has_opencv_pose(camera)) {
        set_opencv_pose(view, camera);
    } else if (GIVEN(camera, position)) {
        view->position = camera->position;
        vec3s forward = glms_vec3_sub(camera->target, camera->position);
        if (glms_vec3_max(glms_vec3_abs(forward)) == 0)
            return place_fail(key_place(&camera->origin, "position", problem),
                              "the camera is on its target, and so looks nowhere");
        view_aim(view, forward, camera->up);
    } else {
        set_orbit_pose(subject, view);
    }
    if (view->orthographic)
        set_view_height(view, GIVEN(camera, view_height) ? camera->view_height
                                                         : measure_orbit(subject, *view, framing_height));
    return true;
}

// Puts each open plane where it clips none of the items.
static void fit_planes(View *view, ItemList items)
{
    vec2s depths = items.count ? view_depth_range(view, items_bounds(items)) : (vec2s){{1, 100}};
    float slack = MAX(fabsf(depths.x), fabsf(depths.y)) / 64 + FLT_MIN;
    if (isnan(view->far))
        view->far =
            fmaxf(depths.y + slack, isnan(view->near) ? slack : view->near + fabsf(view->near) + slack);
    if (isnan(view->near)) {
        float nearest = MIN(depths.x, view->far) - slack;
        float least = MIN(MIN(view->far, 64 * slack) * NEAR_SHARE, view_focus(view) * NEAR_SHARE_OF_FOCUS);
        view->near = view->orthographic ? nearest : MAX(nearest, least);
    }
}

bool camera_resolve(const CameraSubject *subject, View *view, Problem *problem)
{
    if (!set_pose_and_lens(subject, view, problem))
        return false;
    fit_planes(view, subject->placement->items);
    return true;
}
