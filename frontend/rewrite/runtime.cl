/* What every twin has: a work-item's context, and the way from a failed check to the launch's results, whose layout is
 * in layer/source/twin_contract.h. This is OpenCL C 1.1 with clang's statement expressions and __typeof__. */

#if __OPENCL_C_VERSION__ >= 120
#define FOCAL_STATIC static
#else
#define FOCAL_STATIC
#endif
#define FOCAL_INLINE FOCAL_STATIC __attribute__((always_inline))
#define FOCAL_COLD FOCAL_STATIC __attribute__((noinline, cold))
#define FOCAL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FOCAL_LESSER(a, b) ((a) < (b) ? (a) : (b))

/* The type of an expression's value: without qualifiers, and a pointer for an array. */
#define FOCAL_TYPE(expression) __typeof__((void)0, expression)
#define FOCAL_ADDRESS(pointer) ((ulong)(__typeof__(sizeof 0))(pointer))

#define FOCAL_CONTEXT __private struct focal_context *focal
#define FOCAL_SITE FOCAL_CONTEXT, uint path, uint site
#define FOCAL_AT_SITE focal, path, site

struct focal_remembered;

/* A twin_record without its key and site. */
struct focal_failure {
    uint problem, object, path;
    ulong values[3];
};

/* Once functions are inlined, the members that are used live in registers and the others vanish. So index no member
 * with a variable: keep such an array beside the context, and point to it. */
struct focal_context {
    __global uint *results, *records;
    uint failed;
#if FOCAL_DEFERS
    struct focal_failure failures[FOCAL_SITES + 1];
#else
    uint key;
    __private uint *failed_sites;
#endif
#if FOCAL_SEARCHES
    const __global ulong *allocations;
    __private struct focal_remembered *remembered;
    uint remembered_count;
#endif
    FOCAL_CONTEXT_MEMBERS
};

FOCAL_INLINE uint focal_key(void)
{
    ulong x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    ulong z = get_global_id(2) - get_global_offset(2);
    ulong place = x + get_global_size(0) * (y + get_global_size(1) * z);
    return ~(uint)FOCAL_LESSER(place, 0xfffffffeUL);
}

/* Whoever is the earliest work-item so far writes a record of its own, so none waits for another or overwrites one. */
FOCAL_COLD void focal_record(__global uint *results, __global uint *records, uint key, uint site, uint problem,
                             uint object, uint path, ulong first, ulong second, ulong third)
{
    volatile __global uint *tally = results + 2 + 2 * site;
    atomic_inc(tally + 1);
    uint earliest = atomic_max(tally, key);
    if (earliest >= key || (earliest && (*tally != key || atomic_inc(results + 1) >= FOCAL_IMPROVEMENTS)))
        return;
    uint slot = atomic_inc(results);
    if (slot >= FOCAL_SITES + FOCAL_IMPROVEMENTS)
        return;
    __global uint *record = records + 12 * slot;
    record[0] = key;
    record[1] = site;
    record[2] = problem;
    record[3] = object;
    record[4] = path;
    __global ulong *values = (__global ulong *)(record + 6);
    values[0] = first;
    values[1] = second;
    values[2] = third;
}

#if FOCAL_DEFERS

/* With few sites, each keeps its first failure in registers, and the kernel's own code has no call and no store. */
FOCAL_INLINE void focal_fail(FOCAL_SITE, uint problem, uint object, ulong first, ulong second, ulong third)
{
    struct focal_failure failure = {problem, object, path, {first, second, third}};
    if (!(focal->failed >> site & 1))
        focal->failures[site] = failure;
    focal->failed |= 1u << site;
}

FOCAL_INLINE void focal_record_deferred(FOCAL_CONTEXT, uint site)
{
    if (site >= FOCAL_SITES || !(focal->failed >> site & 1))
        return;
    struct focal_failure failure = focal->failures[site];
    focal_record(focal->results, focal->records, focal_key(), site, failure.problem, failure.object, failure.path,
                 failure.values[0], failure.values[1], failure.values[2]);
}

#define FOCAL_RECORD_FOUR(site)             \
    focal_record_deferred(focal, site);     \
    focal_record_deferred(focal, site + 1); \
    focal_record_deferred(focal, site + 2); \
    focal_record_deferred(focal, site + 3)

#define FOCAL_BEGIN_RECORDING
#define FOCAL_END                        \
    if (FOCAL_UNLIKELY(focal->failed)) { \
        FOCAL_RECORD_FOUR(0);            \
        FOCAL_RECORD_FOUR(4);            \
        FOCAL_RECORD_FOUR(8);            \
    }

#else

/* The bits that say where this work-item has failed are cleared only when it first does. */
FOCAL_COLD void focal_record_once(__private uint *failed_sites, uint has_failed, __global uint *results,
                                  __global uint *records, uint key, uint site, uint problem, uint object, uint path,
                                  ulong first, ulong second, ulong third)
{
    for (uint word = 0; !has_failed && word <= FOCAL_SITES / 32; word++)
        failed_sites[word] = 0;
    if (!(failed_sites[site / 32] >> site % 32 & 1))
        focal_record(results, records, key, site, problem, object, path, first, second, third);
    failed_sites[site / 32] |= 1u << site % 32;
}

FOCAL_INLINE void focal_fail(FOCAL_SITE, uint problem, uint object, ulong first, ulong second, ulong third)
{
    focal_record_once(focal->failed_sites, focal->failed, focal->results, focal->records, focal->key, site, problem,
                      object, path, first, second, third);
    focal->failed = 1;
}

#define FOCAL_BEGIN_RECORDING                      \
    uint focal_failed_sites[FOCAL_SITES / 32 + 1]; \
    focal->failed_sites = focal_failed_sites;      \
    focal->key = focal_key();
#define FOCAL_END

#endif

#define FOCAL_BEGIN                                    \
    struct focal_context focal_context;                \
    FOCAL_CONTEXT = &focal_context;                    \
    const uint focal_path = 0;                         \
    focal->results = focal_results + focal_results_at; \
    focal->records = focal_results + focal_records_at; \
    focal->failed = 0;                                 \
    FOCAL_BEGIN_RECORDING FOCAL_BEGIN_REMEMBERING
