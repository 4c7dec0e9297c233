// Takes from the program's material what a plainer one lacks. See plainer.h.
#ifdef SOME_ARE_PLAINER
const int BASE_COLOR_MAP = 1, METALLIC_ROUGHNESS_MAP = 2, NORMAL_MAP = 4, OCCLUSION_MAP = 8, LAYERS = 16;

bool lacks(int part)
{
    return (g_lacks & part) != 0;
}

void make_plainer(Point point, inout Material material)
{
    if (lacks(BASE_COLOR_MAP))
        material.color.rgb = point.item_color.rgb * point.vertex_color.rgb;
    if (lacks(METALLIC_ROUGHNESS_MAP)) {
        material.metallic = g_finish.x;
        material.roughness = g_finish.y;
    }
    if (lacks(NORMAL_MAP))
        material.normal = point.normal;
    if (lacks(OCCLUSION_MAP))
        material.occlusion = 1.0;
    if (!lacks(LAYERS))
        return;
    material.emission = vec3(0.0);
    material.dielectric = Fresnel(vec3(0.04) * g_finish.z, g_finish.z);
#ifdef CLEARCOAT
    material.coat.amount = material.coat.albedo = 0.0;
#endif
#ifdef IRIDESCENCE
    material.film.amount = 0.0;
#endif
#ifdef SHEEN
    material.sheen.color = vec3(0.0);
#endif
}
#endif
