/* With `bug` 1, only some work-items of a group reach each marked barrier. */

kernel void early_return(global int *out, local int *given, int bug)
{
    int i = get_global_id(0), l = get_local_id(0);
    if (i >= (bug ? 40 : 32))
        return;
    given[l] = i;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
        if (l < step)
            given[l] += given[l + step];
    }
    if (i < 20)
        out[i] = given[l];
}

kernel void late_half_in_a_branch(global int *out, local int *given, int bug)
{
    int l = get_local_id(0);
    given[l] = l;
    if ((bug ? l : 8 * get_group_id(0)) >= 8) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
        out[get_global_id(0)] = given[l ^ 1];
    }
}

int exchange(local int *tile, int value, int skips)
{
    if (skips)
        return -1;
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    return value + 1;
}

kernel void return_in_a_helper(global int *out, local int *given, int bug)
{
    int i = get_global_id(0);
    out[i] = exchange(given, i, bug ? i % 2 : i / 32);
}

kernel void early_break(global int *out, local int *given, int bug)
{
    int l = get_local_id(0), round = 0;
    while (1) {
        if (round >= 2 + bug * l)
            break;
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
        round++;
    }
    out[get_global_id(0)] = round;
}

/* The twin puts each of these loops into a block of its own. */
kernel void loops_with_hints(global int *out, local int *given, int bug)
{
    int l = get_local_id(0), sum = 0;
    given[l] = l;
#pragma unroll
    for (int step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            given[l] += given[l + step];
    }
    if (get_group_id(0) == 0)
#pragma nounroll
        for (int i = 0; i < 2; i++)
            sum += i;
    else
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = given[l] + sum;
}

/* Only the outer loop needs a vote, since the inner one's variable is its own. */
kernel void rows_of_a_matrix(global int *out, local int *given, int bug)
{
    int l = get_local_id(0);
    _Pragma("unroll 2") for (int row = get_global_id(0) / 16; row < (bug && l ? 2 : 5); row += 3) {
        given[l] = l * row;
        for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
            if (l < step)
                given[l] += given[l + step];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (l == 0)
            out[row] = given[0];
    }
}
