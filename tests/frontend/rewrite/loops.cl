/* Loops whose checks are made beforehand. With `bug` 1, each marked line leaves its object in some round. */

#define NOTE(value) (*out++ = (value))

int twice(int value)
{
    return 2 * value;
}

kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug)
{
    int sum = 0, own[8] = {0}, width = 8, shift = bug;
    for (int i = 0; i < 16 + bug; i++)
        sum += twice(few[i]); // out-of-bounds
    for (int i = 0; i <= 15; i++)
        sum += few[15 - bug - i]; // out-of-bounds
    NOTE(sum);
#pragma unroll 2
    for (int i = 0; i < 16; i += 4) {
        int at = i + 3 + bug;
        sum += few[at]; // out-of-bounds
    }
    if (sum)
        for (size_t y = 0; y < 8; y++)
            for (uint x = 0; x < width; x++)
                many[y * width + x + bug] += x; // out-of-bounds
    else
        sum = -1;
    for (int i = 0; i < 8; i++)
        for (int k = 0; k <= i; k++)
            own[k + bug] += i; // out-of-bounds
    NOTE(sum + own[7]);

    /* A guard keeps these inside, though their ranges are not. */
    for (int i = -4; i < 20; i++)
        if (i >= 0 && i < 16 + bug)
            sum += fixed[i]; // out-of-bounds
    for (int i = 0; i < 4; i++)
        if (none || bug)
            sum += none[i]; // null

    /* Inside the loop, a name means something else. */
    for (int i = 0; i < 4; i++) {
        long width = 0;
        sum += few[i + sizeof width * bug + 5] + width; // out-of-bounds
    }
    for (int i = 0; i < 4; i++) {
        enum { LAST = 12 };
        sum += few[i + LAST + bug]; // out-of-bounds
    }

    /* What looks fixed changes, or wraps. */
    for (int i = 0; i < 4; i++) {
        sum += few[12 + i + shift - bug]; // out-of-bounds
        shift += bug;
    }
    global int *walking = few + 12;
    for (int i = 0; i < 4; i++, walking += bug)
        sum += walking[i]; // out-of-bounds
    for (uint i = 0; i < 4; i++)
        sum += few[(long)(i - bug) + 1]; // out-of-bounds
    for (int i = 0; i < 4; i++)
        sum += few[(uchar)(i - bug) + 1]; // out-of-bounds
    for (int i = 0; i < 4; i++)
        sum += few[2 + i * -bug]; // out-of-bounds
    global int *odd = (global int *)((global char *)few + bug);
    for (int i = 0; i < 4; i++)
        sum += odd[i]; // misaligned
    NOTE(sum);
}
