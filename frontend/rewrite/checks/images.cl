/* The device's half of images.c. Each checks one axis. */

FOCAL_INLINE bool focal_int_is_in_image(FOCAL_SITE, ulong sampler, int coordinate, uint size, uint axis, uint object)
{
    if (FOCAL_UNLIKELY((uint)coordinate >= size && sampler == FOCAL_SAMPLER_ADDRESS_NONE)) {
        focal_fail(FOCAL_AT_SITE, FOCAL_IMAGE_COORDINATES, object, (long)coordinate, size, axis);
        return false;
    }
    return true;
}

/* A point on the far edge counts as inside: it is what the normalised coordinate 1 means. */
FOCAL_INLINE bool focal_float_is_in_image(FOCAL_SITE, ulong sampler, float coordinate, uint size, uint axis,
                                          uint object)
{
    if (sampler & FOCAL_SAMPLER_NORMALIZED)
        coordinate *= size;
    bool is_outside = coordinate < 0 || (sampler & FOCAL_SAMPLER_NORMALIZED ? coordinate > size : coordinate >= size);
    if (FOCAL_UNLIKELY(is_outside && sampler & FOCAL_SAMPLER_ADDRESS_NONE)) {
        focal_fail(FOCAL_AT_SITE, FOCAL_IMAGE_COORDINATES, object, convert_long_sat_rtn(coordinate), size, axis);
        return false;
    }
    return true;
}
