/* Correct kernels with one work-item for each of n * n values, in groups of GROUP. cuda.cu compiles the same text.
 * Every result is a small whole number, so that it is the same on each device and in any order. */
#ifndef __CUDACC__
#define KERNEL(name) kernel void name(global int *out, global const float *in, global const int *index, int n)
#endif

#define GROUP 256
#define TILE 16
#define DEPTH 64
#define ROW_LENGTH 8

/* ---- The range and n decide what these touch. */

KERNEL(scale)
{
    int i = get_global_id(0);
    out[i] = 3 * in[i] + index[i] % 7;
}

KERNEL(smooth)
{
    int i = get_global_id(0);
    float sum = 0;
    if (i > n && i < n * n - n - 1)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sum += in[i + dy * n + dx];
    out[i] = sum;
}

KERNEL(add_up)
{
    local float sums[GROUP];
    int i = get_local_id(0);
    sums[i] = in[get_global_id(0)];
    for (int width = GROUP / 2; width > 0; width >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < width)
            sums[i] += sums[i + width];
    }
    if (i == 0)
        out[get_group_id(0)] = sums[0];
}

KERNEL(multiply)
{
    local float rows[TILE][TILE], columns[TILE][TILE];
    int x = get_local_id(0) % TILE, y = get_local_id(0) / TILE;
    int left = get_group_id(0) % (n / TILE) * TILE, top = get_group_id(0) / (n / TILE) * TILE;
    float sum = 0;
    for (int start = 0; start < DEPTH; start += TILE) {
        rows[y][x] = in[(top + y) * n + start + x];
        columns[y][x] = in[(start + y) * n + left + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += rows[y][k] * columns[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[(top + y) * n + left + x] = sum;
}

/* ---- The data decide what these touch. `index` is a permutation. */

KERNEL(scatter)
{
    int i = get_global_id(0);
    out[index[i]] = in[i];
}

KERNEL(sparse_rows)
{
    int i = get_global_id(0), first = i / ROW_LENGTH * ROW_LENGTH;
    float sum = 0;
    for (int k = first; k <= first + index[i] % ROW_LENGTH; k++)
        sum += in[k] * in[index[k]];
    out[i] = sum;
}

KERNEL(histogram)
{
    local int bins[GROUP];
    int i = get_local_id(0);
    bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[(int)in[get_global_id(0)]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = bins[i];
}

KERNEL(follow)
{
    int at = get_global_id(0);
    for (int step = 0; step < 4; step++)
        at = index[at];
    out[get_global_id(0)] = at;
}
