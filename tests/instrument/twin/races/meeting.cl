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
