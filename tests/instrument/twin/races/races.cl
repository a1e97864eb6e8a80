/* With `bug` 1, each marked line is one side of a race. Every part has memory of its own. */

typedef struct {
    int key;
    char flag;
} entry;

void swap_through(local int *tile, global int *out, int fence)
{
    int l = get_local_id(0);
    tile[l] = l + 1; // race
    barrier(fence);
    out[get_global_id(0)] = tile[l ^ 5]; // race
}

kernel void in_local_memory(global int *out, local int *given, int bug)
{
    local int first[16], second[16], one, same, sum;
    local entry entries[16];
    int i = get_global_id(0), l = get_local_id(0);
    first[l] = i;
    second[l] = i;
    same = 7;
    if (l == 0)
        sum = 0;
    if (l == 0 || (bug && l == 9))
        one = i + 1; // race
    out[i] = same;
    barrier(CLK_LOCAL_MEM_FENCE);

    /* The last work-item is the one that writes, so that the result comes out right on a CPU. */
    out[48 + i] = first[3] + one; // race
    if (bug && l == 15)
        first[3] = -1; // race
    second[bug ? l / 2 : l] += 2; // race
    atomic_add(&sum, l);          // race
    out[96 + i] = bug ? sum : 0;  // race
    entries[l].key = l;
    entries[15 - l].flag = 1;
    swap_through(given, out + 144, bug ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
}

kernel void in_global_memory(global int *out, local int *given, int bug)
{
    int i = get_global_id(0), l = get_local_id(0);
    out[0] = 1;
    if (l == 0)
        out[bug ? 1 : 1 + get_group_id(0)] = i + 1; // race
    ((global short *)(out + 8))[i] = i;
    global int4 *vectors = (global int4 *)(out + 64);
    if (i % 2)
        vectors[i / 2].xz = i; // race
    else if (bug)
        vectors[i / 2].zw = -1; // race
    else
        vectors[i / 2].yw = -1;
    if (bug && i == 0)
        out[200] = 0;      // race
    out[256 + i] = i + 1;  // race
    barrier(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(out + 200);                               // race
    out[320 + i] = out[256 + (bug ? 47 - i : i ^ 1)]; // race
}

void add_float(volatile global float *total, float amount)
{
    float old;
    do
        old = *total;
    while (atomic_cmpxchg((volatile global int *)total, as_int(old), as_int(old + amount)) != as_int(old));
}

/* Nothing here may be accused: atomics and fences order it. */
kernel void ordered_by_atomics(global int *out, local int *given, int bug)
{
    int i = get_global_id(0), group = get_group_id(0);
    add_float((global float *)out, 1);
    if (i > out[1])
        atomic_max(out + 1, i);
    if (get_local_id(0) == 0) {
        out[8 + group] = group + 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (atomic_inc(out + 2) == 2)
            out[3] = ((volatile global int *)out)[8] > 0 || out[9] + out[10] >= 0;
    }
}

kernel void copies(global int *out, local int *given, int bug)
{
    int l = get_local_id(0), group = get_group_id(0);
    event_t copied = async_work_group_copy(given, out + 16 * group, 16, 0); // async-copy
    barrier(CLK_LOCAL_MEM_FENCE);
    int early = bug ? given[15 - l] : 0; // async-copy
    wait_group_events(1, &copied);
    out[64 + get_global_id(0)] = early + given[l ^ 3];
    copied = async_work_group_copy(given + 16, out + 128, bug && l == 7 ? 4 : 8, 0); // async-copy
    wait_group_events(1, &copied);
}

/* The scalar store makes each lane a unit of its own, and only a late one differs. */
kernel void in_a_wide_vector(global int *out, local int *given, int bug)
{
    int i = get_global_id(0);
    int16 lanes = 7;
    lanes.sd = bug ? i : 7;
    vstore16(lanes, 0, out); // race
    out[48 + i] = i;
}
