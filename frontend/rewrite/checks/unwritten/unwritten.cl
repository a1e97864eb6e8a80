/* The device's half of the check for values that nothing has written.
 *
 * Each byte of memory has a byte of shadow: 0 once it is written, and otherwise the two lowest flags below and the
 * object that the value first came from. A tag has the flags, that object, and one more than the site that read it. */

#define FOCAL_NOT_WRITTEN 1u
#define FOCAL_IS_COPIED 2u /* bytes of a buffer or a struct, which may be padding, and are so far only moved */
#define FOCAL_IN_PART 4u
#define FOCAL_TAG_OBJECT_AT 3
#define FOCAL_TAG_NO_OBJECT 2047u
#define FOCAL_TAG_SITE_AT 14

#define FOCAL_SHADOW_OBJECT_AT 2
#define FOCAL_SHADOW_NO_OBJECT 62u
#define FOCAL_SHADOW_OWN_OBJECT 63u
#define FOCAL_NEW_SHADOW(flags) (FOCAL_SHADOW_OWN_OBJECT << FOCAL_SHADOW_OBJECT_AT | FOCAL_NOT_WRITTEN | (flags))

#define FOCAL_NEW_TAG(object) (FOCAL_LESSER(object, FOCAL_TAG_NO_OBJECT) << FOCAL_TAG_OBJECT_AT | FOCAL_NOT_WRITTEN)

FOCAL_INLINE uint focal_either_tag(uint first, uint second)
{
    return first > second ? first : second;
}

FOCAL_INLINE uint focal_computed(uint first, uint second)
{
    return focal_either_tag(first, second) & ~FOCAL_IS_COPIED;
}

/* After an operation that may drop the bytes that are missing. */
FOCAL_INLINE uint focal_if_whole(uint tag)
{
    return tag & FOCAL_IN_PART ? 0 : tag;
}

/* A product of integers with a written 0 is 0. */
FOCAL_INLINE uint focal_factor(uint tag, uint other_tag, bool other)
{
    return other_tag || other ? tag : 0;
}

FOCAL_CHECK void focal_report_use(FOCAL_SITE, uint tag)
{
    uint object = tag >> FOCAL_TAG_OBJECT_AT & FOCAL_TAG_NO_OBJECT;
    bool knows_offset = (tag | FOCAL_IS_COPIED) == (focal->unwritten_tag | FOCAL_IS_COPIED);
    focal_fail(FOCAL_AT_SITE, FOCAL_UNWRITTEN, object == FOCAL_TAG_NO_OBJECT ? FOCAL_NO_OBJECT : object,
               tag >> FOCAL_TAG_SITE_AT, knows_offset ? focal->unwritten_offset + 1 : 0, (tag & FOCAL_IN_PART) != 0);
}

FOCAL_INLINE void focal_use(FOCAL_SITE, uint tag)
{
    if (FOCAL_UNLIKELY(tag))
        focal_report_use(FOCAL_AT_SITE, tag);
}

/* `unit` is the size of a component. A vector counts as written if any component is, since the rest may be padding.
 * Reading gives a byte of shadow, and above it whether only some bytes lack a value. */
#define FOCAL_DEFINE_SCAN(name, space)                                                   \
    uint focal_scan_##name(const space uchar *shadow, uint size, uint unit)              \
    {                                                                                    \
        uint most = 0, least = 0xff;                                                     \
        FOCAL_UNROLLED for (uint i = 0; i < size; i += size > unit ? unit : 1) {         \
            uint byte = shadow[i];                                                       \
            most = byte > most ? byte : most;                                            \
            least = FOCAL_LESSER(byte, least);                                           \
        }                                                                                \
        return least || !most ? most : size > unit ? 0 : most | FOCAL_IS_COPIED | 0x100; \
    }

/* Volatile, so that what a fence or an atomic flag makes visible to another group includes the shadow. */
FOCAL_CHECK FOCAL_DEFINE_SCAN(global_shadow, volatile __global)
FOCAL_CHECK FOCAL_DEFINE_SCAN(local_shadow, __local)
/* A private shadow can live in registers unless a call gets its address. */
FOCAL_INLINE FOCAL_DEFINE_SCAN(private_shadow, __private)

/* For a scalar of one word or two. */
FOCAL_CHECK uint focal_scan_words(uint first, uint last)
{
    uint words[2] = {first, last};
    return focal_scan_private_shadow((__private uchar *)words, sizeof words, sizeof words);
}

#define FOCAL_DEFINE_SHADOW(name, space)                                                                   \
    FOCAL_INLINE uint focal_read_##name(const space uchar *shadow, uint size, uint unit, bool is_in_words) \
    {                                                                                                      \
        const space uint *words = (const space uint *)shadow;                                              \
        if (size > unit ? !shadow[0] : is_in_words && !FOCAL_UNLIKELY(words[0] | words[size / 4 - 1]))     \
            return 0;                                                                                      \
        if (FOCAL_IS_COMPACT && is_in_words && size == unit && size <= 8)                                  \
            return focal_scan_words(words[0], words[size / 4 - 1]);                                        \
        return focal_scan_##name(shadow, size, unit);                                                      \
    }                                                                                                      \
                                                                                                           \
    FOCAL_INLINE void focal_write_##name(space uchar *shadow, uint size, bool is_in_words, uint byte)      \
    {                                                                                                      \
        FOCAL_UNROLLED for (uint i = 0; is_in_words && i < size / 4; i++)                                  \
            ((space uint *)shadow)[i] = byte * 0x01010101u;                                                \
        FOCAL_UNROLLED for (uint i = 0; !is_in_words && i < size; i++)                                     \
            shadow[i] = byte;                                                                              \
    }

FOCAL_DEFINE_SHADOW(global_shadow, volatile __global)
FOCAL_DEFINE_SHADOW(local_shadow, __local)
FOCAL_DEFINE_SHADOW(private_shadow, __private)

#define FOCAL_PLACE struct focal_bounds bounds, uint space, ulong address, uint size, uint unit, uint alignment
#define FOCAL_OFFSET (address - bounds.base + bounds.skipped)
#define FOCAL_IS_IN_WORDS (FOCAL_LESSER(unit, alignment) % 4 == 0)
#define FOCAL_SPACE (space == FOCAL_GENERIC ? bounds.shadow_space : space == FOCAL_CONSTANT ? FOCAL_GLOBAL : space)

FOCAL_INLINE bool focal_has_shadow(struct focal_bounds bounds, ulong address, ulong size)
{
    return bounds.has_shadow && (FOCAL_CHECKS_BOUNDS || FOCAL_OFFSET < focal_limit(bounds.whole_size, size));
}

/* `byte` is the shadow at `offset` in `own_object`. */
FOCAL_CHECK uint focal_tag_of(FOCAL_CONTEXT, uint site, uint byte, uint own_object, bool is_global, ulong offset)
{
    byte |= is_global ? FOCAL_IS_COPIED : 0;
    uint object = (byte & 0xff) >> FOCAL_SHADOW_OBJECT_AT;
    object = object == FOCAL_SHADOW_OWN_OBJECT  ? own_object & ~(FOCAL_PART | FOCAL_UNWRITABLE)
             : object == FOCAL_SHADOW_NO_OBJECT ? FOCAL_TAG_NO_OBJECT
                                                : object;
    uint tag =
        (site + 1) << FOCAL_TAG_SITE_AT | FOCAL_NEW_TAG(object) | byte & FOCAL_IS_COPIED | (byte >> 8) * FOCAL_IN_PART;
    if (is_global && tag != focal->unwritten_tag) {
        focal->unwritten_tag = tag;
        focal->unwritten_offset = offset;
    }
    return tag;
}

FOCAL_INLINE uint focal_load_shadow(FOCAL_SITE, FOCAL_PLACE)
{
    if (!focal_has_shadow(bounds, address, size) || (FOCAL_COPIES_TO_BUFFER && FOCAL_SPACE == FOCAL_GLOBAL))
        return 0;
    ulong offset = FOCAL_OFFSET;
    uint byte = FOCAL_SPACE == FOCAL_GLOBAL
                    ? focal_read_global_shadow(bounds.global_shadow + offset, size, unit, FOCAL_IS_IN_WORDS)
                : FOCAL_SPACE == FOCAL_LOCAL
                    ? focal_read_local_shadow(bounds.local_shadow + offset, size, unit, FOCAL_IS_IN_WORDS)
                    : focal_read_private_shadow(bounds.private_shadow + offset, size, unit, FOCAL_IS_IN_WORDS);
    if (!FOCAL_UNLIKELY(byte))
        return 0;
    return focal_tag_of(focal, site, byte, bounds.object, FOCAL_SPACE == FOCAL_GLOBAL, offset);
}

/* The bytes still have no value, but the kernel has not left them out, which is what the host looks for. */
FOCAL_COLD void focal_note_copied(volatile __global uchar *shadow, uint size)
{
    for (uint i = 0; i < size; i++)
        shadow[i] &= FOCAL_NEW_SHADOW(0);
}

/* A buffer's shadow never goes back to unwritten, so the host need not know the order of all that writes it. */
FOCAL_INLINE void focal_store_shadow(FOCAL_PLACE, uint tag)
{
    if (!focal_has_shadow(bounds, address, size))
        return;
    uint object = FOCAL_LESSER(tag >> FOCAL_TAG_OBJECT_AT & FOCAL_TAG_NO_OBJECT, FOCAL_SHADOW_NO_OBJECT);
    uint byte =
        focal_if_whole(tag) ? object << FOCAL_SHADOW_OBJECT_AT | tag & (FOCAL_NOT_WRITTEN | FOCAL_IS_COPIED) : 0;
    if (FOCAL_SPACE == FOCAL_LOCAL)
        focal_write_local_shadow(bounds.local_shadow + FOCAL_OFFSET, size, FOCAL_IS_IN_WORDS, byte);
    else if (FOCAL_SPACE == FOCAL_PRIVATE)
        focal_write_private_shadow(bounds.private_shadow + FOCAL_OFFSET, size, FOCAL_IS_IN_WORDS, byte);
    else if (!(byte & FOCAL_IS_COPIED))
        focal_write_global_shadow(bounds.global_shadow + FOCAL_OFFSET, size, FOCAL_IS_IN_WORDS, 0);
    else
        focal_note_copied(bounds.global_shadow + FOCAL_OFFSET, size);
}

/* Storing in a buffer is a use, unless the bytes are only moved. */
FOCAL_INLINE uint focal_if_result(struct focal_bounds bounds, uint space, uint tag)
{
    return FOCAL_SPACE == FOCAL_GLOBAL && !(tag & FOCAL_IS_COPIED) ? tag : 0;
}

#define FOCAL_FOR_SHARE_OF_GROUP(i, count)                                                                        \
    for (uint i = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
         i < (count); i += get_local_size(0) * get_local_size(1) * get_local_size(2))

FOCAL_INLINE void focal_copy_to_buffer(struct focal_bounds bounds, ulong address, uint size, uint count, ulong stride)
{
    FOCAL_FOR_SHARE_OF_GROUP(i, bounds.has_shadow ? count : 0)
    {
        focal_store_shadow(bounds, FOCAL_GLOBAL, address + i * stride * size, size, size, 1, 0);
    }
}

/* The shadow has room for whole words. A barrier must follow. */
FOCAL_INLINE void focal_begin_local_shadow(__local uchar *shadow, uint size, uint byte)
{
    FOCAL_FOR_SHARE_OF_GROUP(i, (size + 3) / 4)
    {
        vstore4((uchar4)((uchar)byte), i, shadow);
    }
}
