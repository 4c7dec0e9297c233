// Rays of one direction are parallel, so a step along all of them is one comparison of the height field with
// two heights, laid on the floor at an offset. That is a run of byte operations, 16 to an instruction.
#include "render/shadow/floor_occlusion.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum { LANES = 16, BLUR_ROUNDS = 2 };
// The rays are shared out alike on every machine, so that their sums are too.
enum { RAY_GROUPS = 4 };

// The share of the reach within which a texel counts in full.
static const float FULL_STRENGTH = 0.15f;

// Some neighbouring texels of a row, of which at least one is solid.
typedef struct {
    uint8_t bottoms[LANES], tops[LANES];
    uint8_t lowest, highest;
    int floor_index; // of the texel under the first
} Run;

typedef LIST_OF(Run) Runs;

static Runs solid_runs(Arena *arena, const HeightField *field, const Occlusion *floor)
{
    Runs runs = {0};
    for (int y = 0; y < field->depth; y++) {
        for (int x = 0; x < field->width; x += LANES) {
            Run run = {.lowest = 255, .floor_index = (y + floor->margin) * floor->width + x + floor->margin};
            for (int lane = 0; lane < LANES; lane++) {
                bool is_inside = x + lane < field->width;
                run.bottoms[lane] = is_inside ? field->bottoms[y * field->width + x + lane] : 255;
                run.tops[lane] = is_inside ? field->tops[y * field->width + x + lane] : 0;
                run.lowest = MIN(run.lowest, run.bottoms[lane]);
                run.highest = MAX(run.highest, run.tops[lane]);
            }
            if (run.highest > 0)
                *LIST_PUSH(arena, &runs) = run;
        }
    }
    return runs;
}

// The part of a ray between two heights.
typedef struct {
    uint8_t low, high;
    uint8_t strength;
} Step;

static void block(uint8_t *restrict blocked, const Run *restrict run, Step step)
{
    for (int lane = 0; lane < LANES; lane++) {
        uint8_t hit = ((run->bottoms[lane] <= step.high) & (run->tops[lane] > step.low)) ? step.strength : 0;
        blocked[lane] = MAX(blocked[lane], hit);
    }
}

static float strength_at(float share_of_reach)
{
    float left = 1 - CLAMP((share_of_reach - FULL_STRENGTH) / (1 - FULL_STRENGTH), 0, 1);
    return left * left * (3 - 2 * left);
}

// A step goes one texel along the ray's longer axis, so nothing is too thin to be met.
static void march(uint8_t *blocked, int floor_width, Runs runs, vec2s slope, float height, int reach)
{
    float longer = MAX(MAX(fabsf(slope.x), fabsf(slope.y)), 1e-6f);
    vec2s stride = {{slope.x / longer, slope.y / longer}};
    float rise = 255 / (height * longer), length = hypotf(stride.x, stride.y);
    for (int i = 0; i <= reach && (i - 0.5f) * rise < 255; i++) {
        Step step = {(uint8_t)MAX((i - 0.5f) * rise, 0), (uint8_t)MIN((i + 0.5f) * rise, 255),
                     (uint8_t)(255 * strength_at(i * length / reach))};
        if (step.strength == 0)
            break;
        uint8_t *shifted = blocked - (lroundf(i * stride.y) * floor_width + lroundf(i * stride.x));
        for (const Run *run = runs.items; run < runs.items + runs.count; run++)
            if (run->lowest <= step.high && run->highest > step.low)
                block(shifted + run->floor_index, run, step);
    }
}

// Adds a ray's share to the sums, and clears `blocked` for the next.
static void collect(float *restrict shares, uint8_t *restrict blocked, size_t count, float share)
{
    static const uint8_t clear[LANES];
    for (size_t start = 0; start < count; start += LANES, shares += LANES, blocked += LANES) {
        if (memcmp(blocked, clear, LANES) == 0)
            continue;
        for (int lane = 0; lane < LANES; lane++)
            shares[lane] += blocked[lane] * (share / 255);
        memset(blocked, 0, LANES);
    }
}

// Weights of 1, 2, 1 along one axis. The margin is 0 at both ends, so rows may run into each other.
static void smooth(float *restrict to, const float *restrict from, size_t count, size_t stride)
{
    for (size_t i = stride; i + stride < count; i++)
        to[i] = 0.25f * (from[i - stride] + from[i + stride]) + 0.5f * from[i];
}

// Every RAY_GROUPS-th ray, from the first of `rays`.
typedef struct {
    const HeightField *field;
    Runs runs;
    SkyRays rays;
    int reach;
    Occlusion floor;
    uint8_t *blocked;
} RayGroup;

static void march_group(void *piece)
{
    const RayGroup *group = piece;
    const HeightField *field = group->field;
    const Occlusion *floor = &group->floor;
    for (size_t i = 0; i < group->rays.count && group->runs.count; i += RAY_GROUPS) {
        const SkyRay *ray = &group->rays.items[i];
        vec2s slope = {{ray->slope.x + field->lean.x, ray->slope.y + field->lean.y}};
        march(group->blocked, floor->width, group->runs, slope, field->height, group->reach);
        collect(floor->shares, group->blocked, (size_t)floor->width * floor->depth, ray->share);
    }
}

Occlusion occlusion_of(Arena *arena, const HeightField *field, SkyRays rays, int reach)
{
    Occlusion floor = {.margin = reach + BLUR_ROUNDS + 1};
    floor.width = roundup(field->width + 2 * floor.margin, LANES);
    floor.depth = roundup(field->depth + 2 * floor.margin, LANES);
    size_t count = (size_t)floor.width * floor.depth;
    floor.shares = ARENA_NEW(arena, float, count);

    Runs runs = solid_runs(arena, field, &floor);
    RayGroup groups[RAY_GROUPS];
    size_t group_count = MIN(rays.count, RAY_GROUPS);
    for (size_t i = 0; i < group_count; i++) {
        groups[i] = (RayGroup){field, runs,  {rays.items + i, rays.count - i},
                               reach, floor, ARENA_NEW(arena, uint8_t, count)};
        groups[i].floor.shares = ARENA_NEW(arena, float, count);
    }
    parallel_each(march_group, groups, group_count, sizeof *groups);
    for (size_t group = 0; group < group_count; group++)
        for (size_t i = 0; i < count; i++)
            floor.shares[i] += groups[group].floor.shares[i];

    float *between = ARENA_NEW(arena, float, count);
    for (int round = 0; round < BLUR_ROUNDS; round++) {
        smooth(between, floor.shares, count, 1);
        smooth(floor.shares, between, count, floor.width);
    }
    return floor;
}
