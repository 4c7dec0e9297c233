uniform sampler2D fx_curves;
uniform sampler3D fx_lattice;
uniform mat3 fx_curves_place, fx_lattice_place; // columns: scale, offset, last entry

// The entry at or below a colour, and the share of the way to the next.
ivec3 fx_locate(vec3 value, mat3 place, out vec3 share)
{
    vec3 exact = clamp(value * place[0] + place[1], vec3(0.0), place[2]);
    vec3 below = min(floor(exact), place[2] - 1.0);
    share = exact - below;
    return ivec3(below);
}

vec3 fx_curve_entries(ivec3 entry)
{
    int row = textureSize(fx_curves, 0).x;
    ivec3 x = entry % row, y = entry / row;
    return vec3(texelFetch(fx_curves, ivec2(x.r, y.r), 0).r, texelFetch(fx_curves, ivec2(x.g, y.g), 0).g,
                texelFetch(fx_curves, ivec2(x.b, y.b), 0).b);
}

vec3 fx_through_curves(vec3 value)
{
    vec3 share;
    ivec3 entry = fx_locate(value, fx_curves_place, share);
    return mix(fx_curve_entries(entry), fx_curve_entries(entry + 1), share);
}

vec3 fx_entry(ivec3 entry)
{
    return texelFetch(fx_lattice, entry, 0).rgb;
}

vec3 fx_through_lattice(vec3 value)
{
    vec3 share;
    ivec3 entry = fx_locate(value, fx_lattice_place, share);
#if fx_interpolation_trilinear
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 nearness = abs(vec3(1 - corner) - share);
        sum += fx_entry(entry + corner) * (nearness.x * nearness.y * nearness.z);
    }
    return sum;
#else
    // The way across the cell goes along the axis of the greatest share first, and of the least last.
    float most = brightest(share), least = -brightest(-share), middle = share.r + share.g + share.b - most - least;
    ivec3 first = share.r == most ? ivec3(1, 0, 0) : share.g == most ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
    ivec3 last = share.b == least ? ivec3(0, 0, 1) : share.g == least ? ivec3(0, 1, 0) : ivec3(1, 0, 0);
    return fx_entry(entry) * (1.0 - most) + fx_entry(entry + first) * (most - middle) +
           fx_entry(entry + 1 - last) * (middle - least) + fx_entry(entry + 1) * least;
#endif
}

vec4 fx_apply(vec4 color, Pixel pixel)
{
    vec3 before = encode_light(unpremultiply(color).rgb), value = before;
#if fx_has_curves
    value = fx_through_curves(value);
#endif
#if fx_has_lattice
    value = fx_through_lattice(value);
#endif
    value = mix(before, clamp(value, 0.0, 100.0), fx_intensity);
    return premultiply(vec4(decode_light(value), color.a));
}
