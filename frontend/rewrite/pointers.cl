/* The bounds that go with each pointer; see pointers.c. */

struct focal_bounds {
    ulong base, size;          /* both 0 for a null pointer */
    ulong skipped, whole_size; /* where a row or a member lies in its object */
    uint object, padding;
    FOCAL_BOUNDS_MEMBERS
};

FOCAL_INLINE struct focal_bounds focal_object(ulong base, ulong size, uint object)
{
    struct focal_bounds bounds = {base, size, 0, size, object};
    return bounds;
}

FOCAL_INLINE struct focal_bounds focal_anything(void)
{
    return focal_object(0, ULONG_MAX, FOCAL_NO_OBJECT);
}

/* One more than the last offset at which `size` bytes, which are not 0, fit. */
FOCAL_INLINE ulong focal_limit(ulong object_size, ulong size)
{
    return object_size - FOCAL_LESSER(object_size, size - 1);
}

/* Where all but the address stays the same, as in most loops, this is one comparison. */
FOCAL_INLINE bool focal_contains(struct focal_bounds bounds, ulong address, ulong size)
{
    return address - bounds.base < focal_limit(bounds.size, size);
}

/* The bytes from the first of `count` elements to the end of the last. It does not wrap. */
FOCAL_INLINE ulong focal_span(ulong count, ulong stride, ulong size)
{
    return count ? mad_sat(mad_sat(count - 1, stride, 1UL), size, 0UL) : 0;
}

/* A part that is not inside its object is judged by the object. */
FOCAL_INLINE struct focal_bounds focal_part(struct focal_bounds bounds, ulong address, ulong size)
{
    if (focal_contains(bounds, address, size)) {
        bounds.skipped += address - bounds.base;
        bounds.base = address;
        bounds.size = size;
        bounds.object |= FOCAL_PART;
    }
    return bounds;
}

FOCAL_INLINE struct focal_bounds focal_whole(struct focal_bounds bounds)
{
    bounds.base -= bounds.skipped;
    bounds.skipped = 0;
    bounds.size = bounds.whole_size;
    bounds.object &= ~FOCAL_PART;
    return bounds;
}

#define FOCAL_MOVE(bounds, pointer, space)       \
    if (bounds.size && bounds.size != ULONG_MAX) \
    bounds.base += FOCAL_ADDRESS((const volatile space void *)pointer) - FOCAL_ADDRESS(pointer)

#if FOCAL_SEARCHES

#define FOCAL_MOST_REMEMBERED 24

/* `address` matters only for a pointer outside its object. */
struct focal_remembered {
    struct focal_bounds bounds;
    ulong address, space;
};

FOCAL_INLINE bool focal_is_at(struct focal_bounds bounds, ulong address)
{
    return address - bounds.base <= bounds.size;
}

/* Returns the new count. One past the room means that some are forgotten. */
FOCAL_OUT_OF_LINE uint focal_remember(__private struct focal_remembered *all, uint count, struct focal_bounds bounds,
                                      ulong address, uint space)
{
    if (count > FOCAL_MOST_REMEMBERED || !address && space == FOCAL_GLOBAL)
        return count;
    struct focal_remembered added = {bounds, address, space};
    if (bounds.size == ULONG_MAX)
        added.bounds.base = 0;
    else if (focal_is_at(bounds, address))
        added.address = bounds.base;
    for (uint i = 0; i < count; i++)
        if (all[i].address == added.address && all[i].bounds.base == added.bounds.base &&
            all[i].bounds.size == bounds.size && all[i].bounds.object == bounds.object && all[i].space == space)
            return count;
    if (count < FOCAL_MOST_REMEMBERED)
        all[count] = added;
    return count + 1;
}

/* Where a pointer may be from either of two objects, as the end of one is the start of the next, it may reach both. */
FOCAL_INLINE struct focal_bounds focal_either(struct focal_bounds a, struct focal_bounds b)
{
    if (a.base == b.base && a.size == b.size)
        return a;
    if (a.size == ULONG_MAX || b.size == ULONG_MAX || a.size + b.size >= 1UL << 63)
        return focal_anything();
    ulong base = min(a.base, b.base);
    return focal_object(base, max(a.base + a.size, b.base + b.size) - base, FOCAL_NO_OBJECT);
}

/* The table has a count, then addresses and sizes in order. */
FOCAL_CALLED struct focal_bounds focal_search_allocations(const __global ulong *table, ulong address,
                                                          struct focal_bounds otherwise)
{
    uint low = 0, high = table[0];
    while (low < high) {
        uint middle = (low + high) / 2;
        if (table[1 + 2 * middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || address - table[2 * low - 1] > table[2 * low])
        return otherwise;
    struct focal_bounds found = focal_object(table[2 * low - 1], table[2 * low], FOCAL_ALLOCATION + low - 1);
    if (low > 1 && table[2 * low - 3] + table[2 * low - 2] == address)
        return focal_either(found, focal_object(table[2 * low - 3], table[2 * low - 2], FOCAL_NO_OBJECT));
    return found;
}

FOCAL_OUT_OF_LINE struct focal_bounds focal_search_all(const __private struct focal_remembered *all, uint count,
                                                       const __global ulong *table, ulong address, uint space,
                                                       struct focal_bounds otherwise)
{
    bool is_global = space == FOCAL_GLOBAL || space == FOCAL_GENERIC, is_found = false;
    if (!address && is_global)
        return focal_object(0, 0, FOCAL_NO_OBJECT);
    if (count > FOCAL_MOST_REMEMBERED)
        return focal_anything();
    struct focal_bounds found = otherwise;
    for (uint i = 0; i < count; i++) {
        bool is_known = all[i].bounds.size != ULONG_MAX;
        if (all[i].space == space && (all[i].address == address || (is_known && focal_is_at(all[i].bounds, address)))) {
            found = is_found ? focal_either(found, all[i].bounds) : all[i].bounds;
            is_found = true;
        }
    }
    return is_found || !is_global ? found : focal_search_allocations(table, address, otherwise);
}

FOCAL_INLINE struct focal_bounds focal_search(FOCAL_CONTEXT, ulong address, uint space, struct focal_bounds otherwise)
{
    return focal_search_all(focal->remembered, focal->remembered_count, focal->allocations, address, space, otherwise);
}

#define FOCAL_REMEMBER(pointer, bounds, space) \
    focal->remembered_count =                  \
        focal_remember(focal->remembered, focal->remembered_count, bounds, FOCAL_ADDRESS(pointer), space)
#define FOCAL_BEGIN_REMEMBERING                                      \
    struct focal_remembered focal_remembered[FOCAL_MOST_REMEMBERED]; \
    focal->remembered = focal_remembered;                            \
    focal->remembered_count = 0

#else

#define FOCAL_REMEMBER(pointer, bounds, space)
#define FOCAL_BEGIN_REMEMBERING

#endif
