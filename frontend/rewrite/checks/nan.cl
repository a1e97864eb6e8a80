/* The device's half of nan.c. A tag is a ulong4: x has the path, flags and one more than the site; then operands. */

/* Classes combine with |. */
#define FOCAL_IS_INFINITE 1u
#define FOCAL_IS_NAN 3u
#define FOCAL_SCALAR_CLASS(x) (isnan(x) ? FOCAL_IS_NAN : isinf(x) ? FOCAL_IS_INFINITE : 0u)
#define FOCAL_VECTOR_CLASS(x) (focal_any(isnan(x)) ? FOCAL_IS_NAN : focal_any(isinf(x)) ? FOCAL_IS_INFINITE : 0u)

/* The program may have a variable that is called `any`. */
#define FOCAL_DEFINE_ANY(type) \
    FOCAL_INLINE __attribute__((overloadable)) bool focal_any(type lanes) { return any(lanes); }
#define FOCAL_DEFINE_ANY_OF(n) FOCAL_DEFINE_ANY(short##n) FOCAL_DEFINE_ANY(int##n) FOCAL_DEFINE_ANY(long##n)
FOCAL_DEFINE_ANY_OF(2)
FOCAL_DEFINE_ANY_OF(3)
FOCAL_DEFINE_ANY_OF(4)
FOCAL_DEFINE_ANY_OF(8)
FOCAL_DEFINE_ANY_OF(16)

#define FOCAL_MADE_NAN (1u << 31)
#define FOCAL_MADE_IN_GROUP (1u << 30)
#define FOCAL_MADE_AT (FOCAL_MADE_IN_GROUP - 1)

FOCAL_INLINE ulong4 focal_made(FOCAL_SITE, uint kind, ulong first, ulong second, ulong third)
{
    return (ulong4)((ulong)path << 32 | (kind == FOCAL_IS_NAN ? FOCAL_MADE_NAN : 0) | site + 1, first, second, third);
}

/* A work-group keeps the first tag that goes into its local memory, then its maker's key, then a word to claim both. */
FOCAL_INLINE void focal_begin_group_tag(FOCAL_CONTEXT, __local ulong *words)
{
    focal->group_tag = words;
    if (!(get_local_id(0) | get_local_id(1) | get_local_id(2)))
        words[0] = *(volatile __local uint *)(words + 5) = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

FOCAL_INLINE ulong4 focal_tag_in_memory(FOCAL_CONTEXT, uint space)
{
    return FOCAL_HAS_GROUP_TAG && space == FOCAL_LOCAL ? vload4(0, focal->group_tag)
           : space == FOCAL_GLOBAL                     ? (ulong4)(0)
                                                       : focal->private_tag;
}

FOCAL_CHECK void focal_report_made(FOCAL_CONTEXT, ulong4 tag)
{
#ifdef FOCAL_IS_MUTED
    if (FOCAL_IS_MUTED(focal))
        return;
#endif
    uint key = FOCAL_HAS_GROUP_TAG && tag.x & FOCAL_MADE_IN_GROUP ? (uint)focal->group_tag[4] : FOCAL_KEPT(key);
    focal->failed = focal_record_once(focal->failed, FOCAL_SITES > 31 ? focal->failed_sites : 0, focal->results,
                                      focal->results_at, focal->records_at, key, (tag.x & FOCAL_MADE_AT) - 1,
                                      tag.x & FOCAL_MADE_NAN ? FOCAL_NAN : FOCAL_INFINITY, FOCAL_NO_OBJECT, tag.x >> 32,
                                      tag.y, tag.z, tag.w);
}

/* `kind` is the stored value's class. No infinity comes of a NaN, so such a tag is that of a value that was dropped. */
FOCAL_INLINE void focal_store_tag(FOCAL_CONTEXT, uint space, uint kind, ulong4 tag)
{
    if (!FOCAL_UNLIKELY(kind && tag.x) || (tag.x & FOCAL_MADE_NAN && kind != FOCAL_IS_NAN))
        return;
    if (space == FOCAL_GLOBAL) {
        focal_report_made(focal, tag);
    } else if (!FOCAL_HAS_GROUP_TAG || space != FOCAL_LOCAL) {
        focal->private_tag = tag;
    } else if (!atomic_xchg((volatile __local uint *)(focal->group_tag + 5), 1)) {
        tag.x |= FOCAL_MADE_IN_GROUP;
        focal->group_tag[4] = FOCAL_KEPT(key);
        vstore4(tag, 0, focal->group_tag);
    }
}
