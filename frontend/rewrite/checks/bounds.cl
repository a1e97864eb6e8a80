/* The device's half of bounds.c. */

FOCAL_INLINE bool focal_may_index(FOCAL_SITE, long index, ulong length, uint object)
{
    if (FOCAL_UNLIKELY((ulong)index >= length)) {
        focal_fail(FOCAL_AT_SITE, FOCAL_OUT_OF_DIMENSION, object, index, length, 0);
        return false;
    }
    return true;
}

/* `pointer` is the one that is followed, before any index. All that depends on it alone goes into the limit, so a loop
 * over the index makes one comparison. */
FOCAL_INLINE bool focal_may_access(FOCAL_SITE, struct focal_bounds bounds, ulong pointer, ulong address, ulong size,
                                   ulong alignment, uint space, bool writes)
{
    /* Outside global memory, an object may lie at address 0. */
    bool is_null = !(bounds.base | bounds.size) | !pointer & (space == FOCAL_GLOBAL | bounds.base != 0);
    /* The compiler may place an array less luckily in the twin than in the original, which is no fault of the
     * program's. */
    bool is_misaligned = pointer % alignment != 0 & (pointer - bounds.base + bounds.skipped) % alignment != 0;
    is_misaligned &= FOCAL_CHECKS_ALIGNMENT;
    bool is_forbidden = writes & bounds.is_read_only != 0;

    ulong offset = address - bounds.base;
#if FOCAL_CHECKS_BOUNDS
    bool is_usable = size <= bounds.size & !is_misaligned & !is_forbidden & (space != FOCAL_GLOBAL | pointer != 0);
    if (!FOCAL_UNLIKELY(offset >= (is_usable ? bounds.size - size + 1 : 0)))
        return true;
    bool is_outside = !focal_contains(bounds, address, size);
#else
    is_null &= FOCAL_CHECKS_NULL;
    if (!FOCAL_UNLIKELY(is_null | is_misaligned | is_forbidden))
        return true;
    bool is_outside = false;
#endif

    uint problem = is_null        ? FOCAL_NULL
                   : is_outside   ? FOCAL_OUT_OF_BOUNDS
                   : is_forbidden ? FOCAL_READ_ONLY
                                  : FOCAL_MISALIGNED;
    bool is_about_pointer = problem == FOCAL_MISALIGNED;
    focal_fail(FOCAL_AT_SITE, problem, bounds.object,
               is_null            ? address
               : is_about_pointer ? pointer - bounds.base
                                  : offset,
               is_about_pointer ? alignment : bounds.size, size);
    return false;
}
