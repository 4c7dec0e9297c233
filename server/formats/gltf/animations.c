// Animations, as channels of keys.
#include <string.h>

#include "formats/gltf/accessors.h"

static void read_keys(Reader *reader, Json sampler, Channel *channel)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    channel->interpolation = gltf_choice(reader, sampler, "interpolation", interpolations);

    Accessor input = gltf_accessor(reader, gltf_require(reader, sampler, "input"), 1, 1);
    if (!input.count)
        gltf_fail(reader, sampler, "the input has no keys");
    channel->key_count = input.count;
    channel->times = accessor_floats(reader, &input, (Gather){0});
    for (size_t i = 1; i < input.count; i++)
        if (channel->times[i] < channel->times[i - 1])
            gltf_fail(reader, gltf_member(sampler, "input"), "the time of key %zu is before that of key %zu",
                      i, i - 1);

    int element_width = channel->path == PATH_WEIGHTS ? 1 : (int)channel->width;
    Accessor output =
        gltf_accessor(reader, gltf_require(reader, sampler, "output"), element_width, element_width);
    size_t per_key =
        channel->width / (size_t)element_width * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (output.count % per_key || output.count / per_key != input.count)
        gltf_fail(reader, sampler,
                  "the input has %zu keys, and each needs %zu of the output's elements, but "
                  "it has %zu",
                  input.count, per_key, output.count);
    channel->values = accessor_floats(reader, &output, (Gather){0});
}

// False if the channel moves nothing that is drawn here, such as a target that an extension defines.
static bool read_target(Reader *reader, Json json, Channel *channel)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    gltf_require(reader, json, "target");
    Json target = gltf_object(reader, json, "target");
    channel->node = gltf_index(reader, target, "node", &reader->nodes);
    if (channel->node < 0 ||
        strcmp(gltf_as_string(reader, gltf_require(reader, target, "path")), "pointer") == 0)
        return false;
    channel->path = gltf_choice(reader, target, "path", paths);
    int mesh = reader->graph->nodes.items[channel->node].mesh;
    if (channel->path == PATH_WEIGHTS)
        channel->width = mesh < 0 ? 0 : reader->graph->meshes.items[mesh].target_count;
    else
        channel->width = channel->path == PATH_ROTATION ? 4 : 3;
    return channel->width > 0;
}

static Clip read_clip(Reader *reader, Json json)
{
    Table channels = gltf_table(reader, json, "channels"), samplers = gltf_table(reader, json, "samplers");
    Clip clip = {.channels.items = MODEL_NEW(reader, json, Channel, channels.count)};
    for (size_t i = 0; i < channels.count; i++) {
        Channel *channel = &clip.channels.items[clip.channels.count];
        int sampler = gltf_required_index(reader, channels.items[i], "sampler", &samplers);
        if (!read_target(reader, channels.items[i], channel))
            continue;
        read_keys(reader, samplers.items[sampler], channel);
        clip.duration = MAX(clip.duration, channel->times[channel->key_count - 1]);
        clip.channels.count++;
    }
    return clip;
}

void gltf_read_animations(Reader *reader)
{
    Table animations = gltf_table(reader, reader->root, "animations");
    reader->model->animation_names = gltf_names(reader, &animations);
    for (size_t i = 0; i < animations.count; i++) {
        Clip clip = read_clip(reader, animations.items[i]);
        *LIST_PUSH(reader->arena, &reader->graph->clips) = clip;
    }
}
