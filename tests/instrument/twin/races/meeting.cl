/* Ways that part and meet again, with no barrier on them. */
kernel void never_apart_at_a_barrier(global int *out, local int *given, int bug)
{
    int i = get_global_id(0), l = get_local_id(0);
    if (l % 2) {
        if (out[1000])
            return;
        out[i] = 1;
    }
    for (int round = 0; round < 2; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < 4)
            continue;
        out[i] += 2;
    }
}

/* Each outer loop may split the group. */
kernel void two_loops_that_may_split(global int *out, local int *given, int bug)
{
    int i = get_global_id(0);
    for (int row = i / 16; row < 3; row++)
        for (int turn = 0; turn <= out[1000]; turn++)
            barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = i / 16; row < 3; row++)
        for (int turn = 0; turn <= out[1000]; turn++)
            barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = 7;
}
