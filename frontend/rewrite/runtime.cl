/* What every twin has: a work-item's context, and the way from a failed check to the launch's results, whose layout is
 * in layer/source/twin_contract.h. This is OpenCL C 1.1 with clang's statement expressions and __typeof__.
 *
 * Mesa 22 sets two rules for structs. One that is copied has no gaps between or after its members, or else it lives in
 * memory and the twin takes minutes to build. And a function that is not inlined leaves alone one that it got by value,
 * which is the caller's own there. */

#if __OPENCL_C_VERSION__ >= 120
#define FOCAL_STATIC static
#else
#define FOCAL_STATIC
#endif

/* For a function that may not be inlined. If it were static, LLVM could put the address of a kernel's local variable
 * into its body, where PoCL does not replace that with the work-group's own memory. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define FOCAL_CALLED
#else
#define FOCAL_CALLED FOCAL_STATIC
#endif

#define FOCAL_INLINE FOCAL_STATIC __attribute__((always_inline))
#define FOCAL_OUT_OF_LINE FOCAL_CALLED __attribute__((noinline))
#define FOCAL_COLD FOCAL_OUT_OF_LINE __attribute__((cold))

/* A compact twin calls the longer parts of its checks. PoCL inlines whatever calls a work-item function, so those parts
 * find such values in the context. */
#if FOCAL_IS_COMPACT
#define FOCAL_CHECK FOCAL_OUT_OF_LINE
#define FOCAL_KEPT(name) focal->name
#else
#define FOCAL_CHECK FOCAL_INLINE
#define FOCAL_KEPT(name) focal_##name()
#endif
#define FOCAL_KEEP(name) focal->name = FOCAL_IS_COMPACT ? focal_##name() : 0

/* PoCL would keep even a loop over the four bytes of an int, and takes long over each loop. */
#if FOCAL_ON_CPU
#define FOCAL_UNROLLED _Pragma("unroll 8")
#else
#define FOCAL_UNROLLED
#endif

#define FOCAL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FOCAL_LESSER(a, b) ((a) < (b) ? (a) : (b))

/* The type of an expression's value: without qualifiers, and a pointer for an array. */
#define FOCAL_TYPE(expression) __typeof__((void)0, expression)
#define FOCAL_ADDRESS(pointer) ((ulong)(__typeof__(sizeof 0))(pointer))

#define FOCAL_CONTEXT __private struct focal_context *focal
#define FOCAL_SITE FOCAL_CONTEXT, uint path, uint site
#define FOCAL_AT_SITE focal, path, site

struct focal_remembered;

/* Once functions are inlined, the members that are used live in registers and the others vanish. So index no member
 * with a variable: keep such an array beside the context, and point to it. */
struct focal_context {
    __global uint *results;
    uint results_at, records_at, failed, key;
    __private uint *failed_sites;
#if FOCAL_SEARCHES
    const __global ulong *allocations;
    __private struct focal_remembered *remembered;
    uint remembered_count;
#endif
    FOCAL_CONTEXT_MEMBERS
};

FOCAL_COLD uint focal_key(void)
{
    ulong x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    ulong z = get_global_id(2) - get_global_offset(2);
    ulong place = x + get_global_size(0) * (y + get_global_size(1) * z);
    return ~(uint)FOCAL_LESSER(place, 0xfffffffeUL);
}

/* A problem to be worked out only when it is recorded, since a compiler would move that work into the kernel's loops.
 * Its values are those of FOCAL_OUT_OF_BOUNDS, with the size 0 for a null pointer. */
#define FOCAL_BAD_ACCESS(alignment, writes) ((uint)(alignment) << 9 | (writes) << 8)

/* In an object's number. */
#define FOCAL_UNWRITABLE 0x40000000u

FOCAL_INLINE uint focal_problem_of_access(uint access, uint object, ulong offset, ulong object_size, ulong size)
{
    if (!object_size)
        return FOCAL_NULL;
    if (FOCAL_CHECKS_BOUNDS && (size > object_size || offset > object_size - size))
        return FOCAL_OUT_OF_BOUNDS;
    return access & FOCAL_BAD_ACCESS(0, 1) && object & FOCAL_UNWRITABLE ? FOCAL_READ_ONLY : FOCAL_MISALIGNED;
}

/* Whoever is the earliest work-item so far writes a record of its own, so none waits for another or overwrites one. */
FOCAL_INLINE void focal_record(__global uint *results, __global uint *records, uint key, uint site, uint problem,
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
    if (problem >= FOCAL_BAD_ACCESS(1, 0)) {
        uint alignment = problem / FOCAL_BAD_ACCESS(1, 0);
        problem = focal_problem_of_access(problem, object, first, second, third);
        second = problem == FOCAL_MISALIGNED ? alignment : second;
    }
    __global uint *record = records + 12 * slot;
    record[0] = key;
    record[1] = site;
    record[2] = problem;
    record[3] = object & ~FOCAL_UNWRITABLE;
    record[4] = path;
    __global ulong *values = (__global ulong *)(record + 6);
    values[0] = first;
    values[1] = second;
    values[2] = third;
}

/* A work-item counts once for each site. `failed` has a bit for each of the first 31, and one that says whether the
 * bits of the others, which are in memory, have been cleared. Returns its new value. */
FOCAL_COLD uint focal_record_once(uint failed, __private uint *failed_sites, __global uint *results, uint results_at,
                                  uint records_at, uint key, uint site, uint problem, uint object, uint path,
                                  ulong first, ulong second, ulong third)
{
    uint bit = 1u << FOCAL_LESSER(site, 31);
    bool is_first = !(failed & bit);
    if (FOCAL_SITES > 31 && site >= 31) {
        for (uint word = 0; is_first && word <= FOCAL_SITES / 32; word++)
            failed_sites[word] = 0;
        is_first = !(failed_sites[site / 32] >> site % 32 & 1);
        failed_sites[site / 32] |= 1u << site % 32;
    }
    if (is_first)
        focal_record(results + results_at, results + records_at, key, site, problem, object, path, first, second,
                     third);
    return failed | bit;
}

/* A work-item that does not fail pays for a branch that is not taken, and stores nothing. */
FOCAL_CHECK void focal_fail(FOCAL_SITE, uint problem, uint object, ulong first, ulong second, ulong third)
{
#ifdef FOCAL_IS_MUTED
    if (FOCAL_IS_MUTED(focal))
        return;
#endif
    focal->failed =
        focal_record_once(focal->failed, FOCAL_SITES > 31 ? focal->failed_sites : 0, focal->results, focal->results_at,
                          focal->records_at, FOCAL_KEPT(key), site, problem, object, path, first, second, third);
}

#define FOCAL_BEGIN                                \
    struct focal_context focal_context;            \
    FOCAL_CONTEXT = &focal_context;                \
    const uint focal_path = 0;                     \
    focal->results = focal_results;                \
    focal->results_at = focal_results_at;          \
    focal->records_at = focal_records_at;          \
    focal->failed = 0;                             \
    FOCAL_KEEP(key);                               \
    uint focal_failed_sites[FOCAL_SITES / 32 + 1]; \
    focal->failed_sites = focal_failed_sites;      \
    FOCAL_BEGIN_REMEMBERING
