#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>

struct DracoGeometry {
    draco::Mesh mesh; // a mesh is a point cloud with faces
};

static int gltf_component_type(draco::DataType type)
{
    static const draco::DataType by_code[] = {draco::DT_INT8,   draco::DT_UINT8,   draco::DT_INT16,
                                              draco::DT_UINT16, draco::DT_INVALID, draco::DT_UINT32,
                                              draco::DT_FLOAT32};
    const auto *found = std::find(std::begin(by_code), std::end(by_code), type);
    return type == draco::DT_INVALID || found == std::end(by_code) ? 0 : 5120 + int(found - by_code);
}

bool draco_decode(const uint8_t *data, size_t size, Draco *draco)
try {
    draco->geometry = new DracoGeometry;
    draco::Mesh &mesh = draco->geometry->mesh;
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    if (!type.ok())
        return false;
    draco::Decoder decoder;
    draco::Status status =
        type.value() == draco::TRIANGULAR_MESH
            ? decoder.DecodeBufferToGeometry(&buffer, &mesh)
            : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(&mesh));
    draco->point_count = mesh.num_points();
    draco->index_count = size_t(mesh.num_faces()) * 3;
    return status.ok();
} catch (const std::exception &) {
    return false; // damaged counts ask for absurd amounts of memory
}

void draco_free(Draco *draco)
{
    delete draco->geometry;
    *draco = Draco{};
}

void draco_copy_indices(const Draco *draco, uint32_t *indices)
{
    const draco::Mesh &mesh = draco->geometry->mesh;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex &point : mesh.face(face))
            *indices++ = point.value();
}

bool draco_find_attribute(const Draco *draco, uint32_t id, DracoAttribute *attribute)
{
    const draco::PointAttribute *found = draco->geometry->mesh.GetAttributeByUniqueId(id);
    if (found)
        *attribute = {gltf_component_type(found->data_type()), found->num_components(),
                      size_t(found->byte_stride())};
    return found != nullptr;
}

bool draco_copy_attribute(const Draco *draco, uint32_t id, uint8_t *elements)
{
    const draco::PointAttribute *attribute = draco->geometry->mesh.GetAttributeByUniqueId(id);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < draco->point_count)
        return false;
    for (uint32_t point = 0; point < draco->point_count; point++, elements += attribute->byte_stride()) {
        draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute->size())
            return false;
        attribute->GetValue(value, elements);
    }
    return true;
}
