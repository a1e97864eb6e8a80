/* Every kind of access, each at the very edge of its object. With `bug` 1, each marked line goes one further. */

#define NOTE(value) (*out++ = (value))

typedef struct {
    int first[3];
    short tag;
    int4 vector;
    int last;
} Cell;

typedef struct __attribute__((packed)) {
    char tag;
    int word;
} Packed;

typedef struct {
    int count;
    int items[1];
} List;

typedef struct {
    union {
        int whole;
        short halves[2];
    };
    const int fixed;
} Mixed;

constant int table[4] = {1, 2, 3, 4};
constant int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};

void plain(global int *out, global int *few, global int *many, constant int *fixed, local int *given, int bug)
{
    NOTE(few[15 + bug]);        // out-of-bounds
    NOTE(*(few + 15 + bug));    // out-of-bounds
    NOTE((-bug)[few]);          // out-of-bounds
    NOTE(fixed[15 + bug]);      // out-of-bounds
    NOTE(table[3 + bug]);       // out-of-bounds
    NOTE(grid[0][2 + bug]);     // out-of-bounds
    NOTE(*(*grid + 5 + bug));   // out-of-bounds
    NOTE(many[few[bug] * 0]);
    NOTE(few[(long)bug << 32]); // out-of-bounds
    given[7 + bug] = 5;         // out-of-bounds
    NOTE(few[15 + bug] = 9);    // out-of-bounds
    NOTE(few[15 + bug] += 2);   // out-of-bounds
    NOTE(few[15 + bug]++);      // out-of-bounds
    NOTE(--few[15 + bug]);      // out-of-bounds
    NOTE(as_int(as_float(few[15 + bug]) + FLT_MIN) != INT_MIN); // out-of-bounds
    NOTE(((float4)few[15 + bug]).w);                            // out-of-bounds
    NOTE(sizeof few[99] + vec_step(few[99]));
}

void aggregates(global int *out, global int *many, int bug)
{
    global Cell *cells = (global Cell *)many;
    Cell copy = cells[4 + bug];          // out-of-bounds
    cells[4 + bug] = copy;               // out-of-bounds
    NOTE(cells->first[2 + bug]);         // out-of-bounds
    NOTE(copy.first[2 + bug]);           // out-of-bounds
    NOTE((cells + 4 + bug)->last);       // out-of-bounds
    cells[4 + bug].vector.hi.x = 7;      // out-of-bounds
    NOTE(cells[4].vector.z + copy.tag);

    global int4 *vectors = (global int4 *)many;
    vectors[15 + bug].wx = (int2)(1);    // out-of-bounds
    NOTE(vectors[15 + bug].odd.y);       // out-of-bounds
    NOTE(((float4)vectors[3].x).y);
    int4 own = vectors[2];
    NOTE(own[3 + bug]);                  // out-of-bounds

    NOTE(((global Packed *)many)[50 + bug].word); // out-of-bounds
    NOTE(((global List *)many)->items[62 + bug]); // out-of-bounds
    global Mixed *mixed = (global Mixed *)many;
    Mixed one = mixed[31 + bug];         // out-of-bounds
    NOTE(mixed->halves[1 + bug]);        // out-of-bounds
    NOTE(mixed[31 + bug].whole);         // out-of-bounds
    NOTE(one.whole);
}

void builtins(global int *out, global int *few, local int *given, int bug)
{
    global float *reals = (global float *)few;
    int exponents[2];
    NOTE(vload4(3 + bug, few).w);                            // out-of-bounds
    NOTE(vload3(4, few + 1 + bug).z);                        // out-of-bounds
    vstore2((int2)(3), 3 + bug, given);                      // out-of-bounds
    NOTE(vload_half(31 + bug, (global half *)few) > 1);      // out-of-bounds
    vstorea_half3_rte((float3)(1), 7 + bug, (global half *)few); // out-of-bounds
    NOTE(atomic_add(few + 15 + bug, 2));                     // out-of-bounds
    NOTE(atomic_cmpxchg(&given[7 + bug], 3, 4));             // out-of-bounds
    NOTE(atomic_inc(&((global Cell *)few)->first[2 + bug])); // out-of-bounds
    NOTE(frexp(12.0f, &exponents[1 + bug]) * 8);             // out-of-bounds
    NOTE(modf(2.5f, reals + 15 + bug) * 8);                  // out-of-bounds
    prefetch(few, 99);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(given, few, 4 + 5 * bug, 0);                 // out-of-bounds
    copied = async_work_group_strided_copy(given + 4, few, 4, 5 + bug, copied);         // out-of-bounds
    copied = async_work_group_copy(given + 99, few + 99, bug - bug, copied);
    wait_group_events(1, &copied);
}

void faults(global int *out, global int *few, global int *none, int bug)
{
    global int *chosen = bug ? 0 : few;
    NOTE(chosen[9]);                                     // null
    NOTE(*(bug ? none + 3 : few));                       // null
    NOTE(*(global int *)((global char *)few + 4 + bug)); // misaligned
    NOTE(((global int4 *)(few + 4 + bug))->x);           // misaligned
    NOTE(7 / (1 - bug));                                 // division-by-zero
    few[2] %= 3 - 3 * bug;                               // division-by-zero
    NOTE(((uchar3)(9) / (uchar3)(1, 2, 1 - bug)).z);     // division-by-zero
    int4 divisors = (int4)(1, 0, 2, 3);
    NOTE(select((int4)(6) / divisors, (int4)(0), divisors == 0).y);
}

kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug)
{
    local int tile[2][4];
    tile[1][3 + bug] = 1; // out-of-bounds
    for (int i = 0; i < 4 + bug; i++)
        tile[0][i] = i; // out-of-bounds
    for (int i = 0; i < 8; i++)
        given[i] = i;
    plain(out, few, many, fixed, given, bug);
    aggregates(out + 32, many, bug);
    builtins(out + 64, few, given, bug);
    faults(out + 96, few, none, bug);
}
