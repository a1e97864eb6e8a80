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
    ulong object_size = !pointer & (space == FOCAL_GLOBAL | bounds.base != 0) ? 0 : bounds.size;
    /* Where only the twin's compiler has placed an array badly, the program is not at fault. */
    bool is_misaligned = pointer % alignment != 0 & (pointer - bounds.base + bounds.skipped) % alignment != 0;
    bool is_barred = is_misaligned & FOCAL_CHECKS_ALIGNMENT | writes & (bounds.object & FOCAL_UNWRITABLE) != 0;
    ulong offset = address - bounds.base;
    if (FOCAL_CHECKS_BOUNDS ? !FOCAL_UNLIKELY(offset >= focal_limit(object_size, size | -(ulong)is_barred))
                            : !FOCAL_UNLIKELY(is_barred | FOCAL_CHECKS_NULL & !object_size))
        return true;
    focal_fail(FOCAL_AT_SITE, FOCAL_BAD_ACCESS(alignment, writes), bounds.object, offset, object_size, size);
    return false;
}

/* The same for one of the kernel's arguments, which points `before` bytes into its object. */
#define FOCAL_DEFINE_MAY_ACCESS(name, before, object_size, object, space, writes)                        \
    FOCAL_CHECK bool name(FOCAL_SITE, ulong pointer, ulong address, uint size, uint alignment)           \
    {                                                                                                    \
        struct focal_bounds bounds = focal_object(pointer - before, object_size, object);                \
        return focal_may_access(FOCAL_AT_SITE, bounds, pointer, address, size, alignment, space, writes); \
    }

/* Whether every access to the elements from `first` to `last` would be allowed; see bounds_loops.c. */
FOCAL_INLINE bool focal_has_elements(struct focal_bounds bounds, ulong pointer, long first, long last, ulong size,
                                     ulong alignment, bool writes)
{
    return focal_contains(bounds, pointer + first * size, (last - first + 1) * size) & pointer % alignment == 0 &
           (pointer != 0 | bounds.base == 0) & !(writes && bounds.object & FOCAL_UNWRITABLE);
}

#define FOCAL_HAS_ELEMENTS(bounds, pointer, first, last, writes) \
    focal_has_elements(bounds, FOCAL_ADDRESS(pointer), first, last, sizeof *pointer, __alignof__(*pointer), writes)
