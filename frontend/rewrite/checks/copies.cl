/* The device's half of copies.c. */

/* The group's first work-item publishes one byte for each argument. Copies take turns at two slots, so that one barrier
 * is enough. */
FOCAL_INLINE uint focal_byte_of(ulong argument)
{
    return (uint)(argument % 251);
}

FOCAL_INLINE void focal_compare_copy(FOCAL_SITE, ulong destination, ulong source, ulong count, ulong stride)
{
    uint own = focal_byte_of(destination) << 24 | focal_byte_of(source) << 16 | focal_byte_of(count) << 8 |
               focal_byte_of(stride);
    volatile __local uint *slot = focal->copy_arguments + focal->copy_count++ % 2;
    if (!(get_local_id(0) | get_local_id(1) | get_local_id(2)))
        *slot = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint difference = *slot ^ own;
    if (FOCAL_UNLIKELY(difference))
        focal_fail(FOCAL_AT_SITE, FOCAL_COPY_DIFFERS, FOCAL_NO_OBJECT, clz(difference) / 8, 0, 0);
}
