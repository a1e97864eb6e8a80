/* What the front end, which writes a kernel's twin, and the layer, which launches it, agree on.
 *
 * A twin is a whole program with one kernel. It is preprocessed already: build it without the original's -D, -I and
 * -Werror, and with -w. The kernel has the original's parameters, at the same indices, and then:
 *
 *     global uint *results                 a buffer, which launches may share
 *     uint results_at, uint records_at     the words, both even, at which this launch's results and records begin
 *     one parameter for each input         but for the last `spilled_count`, which are words of the table
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A check that is not asked for leaves nothing in the twin. */
enum twin_check {
    TWIN_CHECK_BOUNDS,
    TWIN_CHECK_NULL,
    TWIN_CHECK_ALIGNMENT,
    TWIN_CHECK_READ_ONLY,
    TWIN_CHECK_IMAGE_COORDINATES,
    TWIN_CHECK_DIVISION,
    TWIN_CHECK_RACE,
    TWIN_CHECK_BARRIER,
    TWIN_CHECK_ASYNC_COPY,
    TWIN_CHECK_UNWRITTEN,
    TWIN_CHECK_NAN,
    TWIN_CHECK_COUNT
};

#define TWIN_CHECK_BIT(check) (UINT32_C(1) << (check))

/* What the layer asks for, beside the program and the kernel's name. */
struct twin_wishes {
    uint32_t checks;               /* of TWIN_CHECK_BIT */
    uint32_t parameter_bytes;      /* CL_DEVICE_MAX_PARAMETER_SIZE */
    uint32_t spare_local_bytes;    /* what the original kernel leaves of the device's local memory */
    uint16_t is_cpu;               /* which code is fastest depends on it */
    uint16_t copies_barrier_tails; /* see quirks.def */

    /* A bit for each parameter whose memory is all written before a launch, and only read by it. Such memory has no
     * race and no unwritten value, so the twin has no code for those there. */
    uint64_t stable_inputs;
};

enum { TWIN_MOST_STABLE_INPUTS = 64 };

static inline bool is_stable_input(const struct twin_wishes *wishes, uint32_t parameter)
{
    return parameter < TWIN_MOST_STABLE_INPUTS && wishes->stable_inputs >> parameter & 1;
}

/* ---- What a launch gives the twin. A twin lists only the inputs that it uses. */

enum twin_input_kind {
    /* Numbers, as cl_ulong. All are 0 for a null pointer. */
    TWIN_INPUT_SIZE,            /* bytes of the buffer, sub-buffer, allocation or local memory behind `parameter` */
    TWIN_INPUT_BEFORE,          /* how many of them lie before the pointer, as in SVM */
    TWIN_INPUT_READ_ONLY,       /* 1 if kernels may not write them */
    TWIN_INPUT_READABLE,        /* see twin_plain_count() */
    TWIN_INPUT_WRITABLE,        /* the same, or 0 if they are read-only */
    TWIN_INPUT_SAMPLER,         /* TWIN_SAMPLER_ bits of the sampler in `parameter` */
    TWIN_INPUT_IMAGE_WIDTH,     /* of the image in `parameter` */
    TWIN_INPUT_ORIGIN,          /* the byte of the shadow of `parameter` at which its SIZE bytes begin */
    TWIN_INPUT_LOCAL_SHADOW,    /* where the shadow of a local argument begins, in an argument twice that large; or 0 */
    TWIN_INPUT_RACE_FIRST_CELL, /* of the SIZE bytes of `parameter`, from 1; for local memory, within a share */
    TWIN_INPUT_RACE_LAUNCH,     /* twin_race_launch(), plus a tag that none of the cells has */

    /* Memory, which is never spilled. Cells or a shadow may be null, which turns `check` off for that memory. */
    TWIN_INPUT_TABLE,      /* a cl_mem of cl_ulong: the spilled numbers, a count, and that many twin_allocation */
    TWIN_INPUT_RACE_CELLS, /* a cl_mem; a share starts with those for `bytes` of local variables */
    TWIN_INPUT_SHADOW, /* a cl_mem with a byte for each of the root buffer behind `parameter`; null if `bytes` is 0 */
};

/* The SIZE of a pointer into memory that the layer has no record of. Its BEFORE is half of this. */
#define TWIN_UNKNOWN_SIZE (UINT64_C(1) << 63)

enum { TWIN_SAMPLER_ADDRESS_NONE = 1, TWIN_SAMPLER_NORMALIZED = 2 };

struct twin_input {
    uint32_t kind, parameter, check;
    uint32_t bytes;                   /* of an element of `parameter`, unless the kind says otherwise */
    uint32_t global_unit, local_unit; /* the bytes that one cell stands for; 0 if that memory needs none */
};

enum { TWIN_RACE_CELL_BYTES = 16, TWIN_RACE_LAST_TAG = 63 };

/* The cells begin with 2^`share_bits` shares for local memory, which the work-groups take in turn. */
static inline uint64_t twin_race_launch(unsigned share_bits, uint32_t cells_per_share)
{
    return (uint64_t)cells_per_share << 32 | share_bits << 8;
}

/* How many elements of `input->bytes` from the pointer on need no closer look. 0 is always right, but slow. */
static inline uint64_t twin_plain_count(const struct twin_input *input, uint64_t size, uint64_t before)
{
    uint64_t count = input->bytes && before <= size && before % input->bytes == 0 ? (size - before) / input->bytes : 0;
    return count < INT32_MAX ? count : INT32_MAX;
}

/* SVM or USM that the kernel may reach through a pointer in memory. In the table they are sorted by address. */
struct twin_allocation {
    uint64_t address, size;
};

/* ---- What comes back. The results are a twin_results and a twin_tally for each site: they must be zero before the
 * launch, and stay so if nothing is found. The records are room for `record_capacity` twin_record, filled from the
 * start, and need not be cleared. A wild kernel may overwrite any of it. */

struct twin_results {
    uint32_t record_count; /* not 0 once anything is found; it may exceed the capacity */
    uint32_t improvements; /* the twin's own */
};

struct twin_tally {
    uint32_t first;      /* the greatest key of the work-items that failed here */
    uint32_t work_items; /* how many they are */
};

/* With what each puts in a record's values[0] and values[1]. */
enum twin_problem {
    TWIN_OUT_OF_BOUNDS,     /* signed bytes from the object's start to the access; the object's bytes */
    TWIN_OUT_OF_DIMENSION,  /* a signed index into an array that is a variable, a row or a member; its length */
    TWIN_NULL,              /* bytes from the pointer to the access */
    TWIN_MISALIGNED,        /* bytes from the object's start to the access; the alignment that it lacks */
    TWIN_READ_ONLY,         /* as TWIN_OUT_OF_BOUNDS */
    TWIN_IMAGE_COORDINATES, /* the first coordinate that is outside, signed; the image's size there; values[2]: 0 to 2
                             */
    TWIN_DIVISION_BY_ZERO,
    /* Bytes from the object's start; the other access's site, TWIN_RACE_ bits and, in the high half, its group's
     * number. values[2] has the other's number in its group, and then a group's three sizes, in 16 bits each. */
    TWIN_RACE,
    TWIN_COPY_NOT_AWAITED,       /* the same; the other access is the copy's */
    TWIN_COPY_DIFFERS,           /* which argument: the destination, source, count or stride */
    TWIN_BARRIER_MISSED,         /* the site at which the group's ways part */
    TWIN_BARRIER_WITHOUT_OTHERS, /* the same */
    /* One more than the site that read the value, and than its offset in the object, or 0 for each if it is not known.
     * values[2] is 1 if only some of its bytes are unwritten. */
    TWIN_UNWRITTEN,
    TWIN_NAN,      /* the bits of three operands, as doubles if the site's element is one, or else as floats */
    TWIN_INFINITY, /* the same; the site's name is a formula with a # for each operand */
    TWIN_PROBLEM_COUNT
};

enum {
    TWIN_RACE_BETWEEN_GROUPS = 1 << 24,
    TWIN_RACE_IDENTIFIED = 1 << 25,  /* the other work-item is known */
    TWIN_RACE_LACKS_FENCE = 1 << 26, /* the last barrier was not for this memory */
    TWIN_RACE_IN_LOCAL_MEMORY = 1 << 27,
};

/* A site may have several. Report the one with the greatest key, and the sites in the order of their numbers. */
struct twin_record {
    /* The complement of x + width * (y + height * z), where x, y and z are the global id less the global offset.
     * Work-items from 2^32 - 2 on share the key 1. */
    uint32_t key;
    uint32_t site, problem;
    uint32_t object; /* an index of `objects`, or TWIN_NO_OBJECT; TWIN_PART may be added */
    uint32_t path;   /* see twin_call */
    uint32_t unused;
    uint64_t values[3]; /* for an access, values[2] is the bytes that it touches */
};

/* Each site has room for its first record, and all share this many for work-items that come earlier in the range. */
#define TWIN_MOST_IMPROVEMENTS 1024

#define TWIN_PART UINT32_C(0x80000000)       /* the bounds are those of a row or a member of the object */
#define TWIN_NO_OBJECT UINT32_C(0x00ffffff)  /* unknown */
#define TWIN_ALLOCATION UINT32_C(0x01000000) /* plus the index of a twin_allocation in the table */

/* ---- The description of a twin. A twin_string is an offset into `strings`, and 0 is "". */

typedef uint32_t twin_string;

struct twin_place {
    twin_string file;              /* "" for the program's own text */
    uint32_t line, column, length; /* from 1, in bytes; the column is 0 if unknown */
    twin_string line_text;         /* "" if it is too long */
};

enum twin_action { TWIN_READS, TWIN_WRITES, TWIN_UPDATES, TWIN_UPDATES_ATOMICALLY, TWIN_COMPUTES, TWIN_CALLS };

/* One check of one expression. */
struct twin_site {
    struct twin_place place;
    uint32_t function; /* a number that only twin_call shares; the kernel is 0 */
    uint32_t check, action;
    twin_string expression;   /* "in[i + 1]", as it is written */
    twin_string name;         /* of the pointer, array or image: "in", "tile[y]"; of a divisor, its text */
    twin_string builtin;      /* "vload4", if a built-in function does it */
    twin_string element_type; /* "float" */
    uint32_t element_size;
};

/* What pointers point into. */
struct twin_object {
    struct twin_place place;
    twin_string name;
    int32_t parameter; /* the kernel's, or -1 for a variable */
};

/* The ways from the kernel to a function are numbered from 0. The call that entered function F on path P is the one
 * with callee F and the greatest first_path <= P; its caller was entered on path P - first_path. */
struct twin_call {
    struct twin_place place;
    uint32_t caller, callee, first_path;
    twin_string callee_name;
};

#define TWIN_NO_PATH UINT32_MAX /* there are too many to number */

/* The reply is this, then its inputs, sites, objects, calls and strings, with nothing between them. */
struct twin_header {
    twin_string source, kernel_name;
    uint32_t checks;         /* those that the twin has */
    uint32_t omitted_checks; /* wanted, but impossible in this kernel */
    uint32_t parameter_count, input_count, spilled_count;
    uint32_t site_count, object_count, call_count, string_bytes;
    uint32_t record_capacity;
    uint32_t unchecked_accesses; /* those that the front end could not follow */

    /* 0 if every site is about an element of a buffer argument, or divides by one of the `divisors`, which has a bit
     * for each such parameter. The host can then tell for some launches that the twin would find nothing. */
    uint32_t beyond_proof;
    uint32_t divisors;
};

struct twin_description {
    const struct twin_header *header;
    const struct twin_input *inputs;
    const struct twin_site *sites;
    const struct twin_object *objects;
    const struct twin_call *calls;
    const char *strings;
};

/* Points `description` into `bytes`, which are aligned as by malloc(). False unless they are a whole description in
 * which every string, index and enumerator is in range. */
bool twin_description_read(struct twin_description *description, const void *bytes, size_t size);

/* The call that entered `function` on `*path`, which becomes the caller's path. NULL in the kernel, or if unknown. */
const struct twin_call *twin_entering_call(const struct twin_description *description, uint32_t function,
                                           uint32_t *path);

static inline size_t twin_results_size(const struct twin_header *header)
{
    return sizeof(struct twin_results) + header->site_count * sizeof(struct twin_tally);
}
