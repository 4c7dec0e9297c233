// The integral of exp(-falloff * y) along `path`, which starts at the height `y`. An endless path goes on
// in the same direction.
float air_along(vec3 path, float y, float falloff, bool endless)
{
    const float most = 40.0; // keeps exp() finite, and is far beyond opaque
    path *= endless ? 1e9 : 1.0;
    float at_start = -falloff * y, rise = falloff * path.y;
    float densest = exp(min(max(at_start, at_start - rise), most));
    float drop = abs(rise);
    float mean = drop < 0.01 ? 1.0 - 0.5 * drop : (1.0 - exp(-min(drop, most))) / drop;
    return densest * mean * length(path);
}
