/* Times each kernel of kernels.cl, and prints its fastest launch in a line of JSON.
 *
 *     time_kernels KERNELS.cl SIDE
 *
 * SIDE is a power of two. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LEAST_SIDE = 64, MOST_SIDE = 16384, MOST_LAUNCHES = 20, ENOUGH_NS = 200000000, DISTINCT_VALUES = 61 };

#define NAME(kernel) #kernel,
const char *const kernel_names[] = {FOR_EACH_KERNEL(NAME) NULL};

static long long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* The first launch may wait for a compiler, so it does not count. */
static long long fastest_launch(size_t kernel)
{
    device_run(kernel);
    long long fastest = 0, spent = 0;
    for (int i = 0; i < MOST_LAUNCHES && spent < ENOUGH_NS; i++) {
        long long start = nanoseconds();
        device_run(kernel);
        long long time = nanoseconds() - start;
        fastest = i == 0 || time < fastest ? time : fastest;
        spent += time;
    }
    return fastest;
}

int main(int count, char **words)
{
    long side = count == 3 ? strtol(words[2], NULL, 10) : 0;
    if (side < LEAST_SIDE || side > MOST_SIDE || (side & (side - 1))) {
        fprintf(stderr, "usage: %s KERNELS.cl SIDE, a power of two from %d to %d\n", words[0], LEAST_SIDE, MOST_SIDE);
        return 2;
    }
    size_t length = (size_t)(side * side);
    int *out = calloc(length, sizeof *out), *index = calloc(length, sizeof *index);
    float *in = calloc(length, sizeof *in);
    if (!out || !index || !in)
        abort();
    for (size_t i = 0; i < length; i++) {
        in[i] = (float)(i * i % DISTINCT_VALUES);
        index[i] = (int)((i * 40503 + 1) % length);
    }
    device_open(words[1], (int)side, out, in, index);

    unsigned checksum = 0;
    printf("{");
    for (size_t kernel = 0; kernel_names[kernel]; kernel++) {
        printf("\"%s\": %lld, ", kernel_names[kernel], fastest_launch(kernel));
        device_read(out);
        for (size_t i = 0; i < length; i++)
            checksum = checksum * 31 + (unsigned)out[i];
    }
    printf("\"checksum\": %u}\n", checksum);
    free(out);
    free(index);
    free(in);
    return EXIT_SUCCESS;
}
