/* Coordinates at the edge of each kind of image. With `bug` 1, each marked line goes one further. */

#define NOTE(value) (*out++ = (value).x)

constant sampler_t unclamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t fractions = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int4 always_unclamped(read_only image2d_t image, sampler_t sampler, int x)
{
    return read_imagei(image, sampler, (int2)(x, 0)); // image-coordinates
}

int4 sometimes_clamped(read_only image2d_t image, sampler_t sampler, int x)
{
    return read_imagei(image, sampler, (int2)(x, 0));
}

kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug, read_only image1d_t line, read_only image2d_t plane,
                 read_only image3d_t volume, write_only image2d_array_t layers)
{
    const sampler_t own = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    NOTE(read_imagei(line, 3 + bug));                                // image-coordinates
    NOTE(read_imagei(plane, (int2)(0, -bug)));                       // image-coordinates
    NOTE(read_imagei(volume, own, (int4)(1, 2, 3 + bug, 99)));       // image-coordinates
    NOTE(read_imagei(plane, unclamped, (float2)(3.5f + bug, 0.5f))); // image-coordinates
    NOTE(read_imagei(plane, fractions, (float2)(0.5f, 0.9f + bug))); // image-coordinates
    NOTE(read_imagei(plane, clamped, (int2)(99, -99)));
    NOTE(always_unclamped(plane, unclamped, 0) + always_unclamped(plane, unclamped, 3 + bug));
    NOTE(sometimes_clamped(plane, unclamped, 0) + sometimes_clamped(plane, clamped, 99));
    write_imagei(layers, (int4)(3, 3, 3 + bug, 0), (int4)(1)); // image-coordinates
}
