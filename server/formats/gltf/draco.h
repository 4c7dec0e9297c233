// The few calls of the Draco library that the reader needs, for C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    struct DracoGeometry *geometry;
    size_t point_count, index_count; // a point cloud has no indices
} Draco;

typedef struct {
    int component_type; // glTF's code, or 0 if glTF has none for it
    int width;
    size_t element_size;
} DracoAttribute;

// False if the data is damaged. Either way, draco_free() follows.
bool draco_decode(const uint8_t *data, size_t size, Draco *draco);
void draco_free(Draco *draco);

void draco_copy_indices(const Draco *draco, uint32_t *indices);
bool draco_find_attribute(const Draco *draco, uint32_t id, DracoAttribute *attribute);
bool draco_copy_attribute(const Draco *draco, uint32_t id, uint8_t *elements); // false if it is damaged

#ifdef __cplusplus
}
#endif
