#include "fuzz.h"
#include "scene/scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_lower_limits();
    limits[LIMIT_FRAMES].value = 16;
    Arena arena = {0};
    Problem problem = {0};
    Scene *scene = scene_read((Bytes){data, size}, &arena, &problem);
    FUZZ_EXPECT((scene != NULL) == (problem.error_total == 0));
    if (scene) {
        scene_set_time(scene, 0.3f);
    } else {
        // The refusal must itself be JSON, whatever bytes it quotes.
        Buffer reply = {0};
        Problem ignored = {0};
        problem_write_json(&problem, &reply);
        cJSON *tree = json_parse(buffer_bytes(&reply), &ignored);
        FUZZ_EXPECT(tree);
        cJSON_Delete(tree);
        buffer_free(&reply);
    }
    problem_free(&problem);
    arena_free(&arena);
    return 0;
}
