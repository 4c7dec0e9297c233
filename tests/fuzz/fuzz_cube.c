#include <math.h>

#include "formats/cube.h"
#include "fuzz.h"

static void check_table(const CubeTable *table, int entry_count)
{
    for (int c = 0; c < 3; c++)
        FUZZ_EXPECT(table->min.raw[c] < table->max.raw[c]);
    for (int i = 0; i < entry_count * 3; i++)
        FUZZ_EXPECT(isfinite(table->entries[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_lower_limits();
    Arena arena = {0};
    Problem problem = {0};
    Cube cube;
    bool is_read = cube_decode((Bytes){data, size}, &arena, &cube, (Place){.problem = &problem});
    FUZZ_EXPECT(is_read == (problem.error_total == 0));
    if (is_read) {
        check_table(&cube.curves, cube.curves.size);
        check_table(&cube.lattice, cube.lattice.size * cube.lattice.size * cube.lattice.size);
    }
    problem_free(&problem);
    arena_free(&arena);
    return 0;
}
