/* One launch of a long kernel, or on a large buffer. It fails if a result is wrong.
 *
 *     large LINES PERCENT
 *
 * The kernel has that many lines, in functions of 100, and every fifth has an access. The buffer takes that much of the
 * device's memory, or with 0 just enough. */
#include "setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORK_ITEMS = 4096, TABLE_LENGTH = 1024, FUNCTION_LINES = 100, LINES_PER_ACCESS = 5 };

static char *write_source(long lines)
{
    char *source = NULL;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    for (long line = 0; line < lines; line++) {
        if (line % FUNCTION_LINES == 0)
            fprintf(text, "uint mix%ld(uint x, uint odd, global const uint *table)\n{\n", line);
        if (line % LINES_PER_ACCESS == 0)
            fprintf(text, "    x += table[odd + %ld];\n", line % (TABLE_LENGTH - 1));
        else
            fprintf(text, "    x = x * 33 ^ %ld;\n", line);
        if ((line + 1) % FUNCTION_LINES == 0 || line + 1 == lines)
            fprintf(text, "    return x;\n}\n");
    }
    fprintf(text, "kernel void mix_all(global uint *out, ulong count, global const uint *table)\n{\n    uint x = 0;\n");
    for (long line = 0; line < lines; line += FUNCTION_LINES)
        fprintf(text, "    x = mix%ld(x, get_global_id(0) %% 2, table);\n", line);
    fprintf(text, "    ulong share = count / get_global_size(0), first = share * get_global_id(0);\n"
                  "    for (ulong i = first; i < first + share; i++)\n        out[i] = x + i;\n}\n");
    fclose(text);
    return source;
}

static cl_ulong count_of_values(cl_device_id device, long percent)
{
    cl_ulong memory = 0, largest = 0;
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
    cl_ulong bytes = memory / 100 * (cl_ulong)percent;
    cl_ulong share = (bytes < largest ? bytes : largest) / sizeof(cl_uint) / WORK_ITEMS;
    return (share ? share : 1) * WORK_ITEMS;
}

int main(int word_count, char **words)
{
    check("reading LINES PERCENT", word_count == 3 ? CL_SUCCESS : CL_INVALID_VALUE);
    long lines = strtol(words[1], NULL, 10);
    cl_uint table[TABLE_LENGTH], x = 0, last = 0;
    for (cl_uint i = 0; i < TABLE_LENGTH; i++)
        table[i] = i * i;
    for (cl_uint i = 0; i < lines; i++)
        x = i % LINES_PER_ACCESS ? x * 33 ^ i : x + table[1 + i % (TABLE_LENGTH - 1)];

    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    char *source = write_source(lines);
    cl_kernel kernel = clCreateKernel(build_program(context, source, ""), "mix_all", NULL);
    free(source);
    cl_ulong count = count_of_values(device, strtol(words[2], NULL, 10));
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, count * sizeof(cl_uint), NULL, NULL);
    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof table, table, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof count, &count);
    clSetKernelArg(kernel, 2, sizeof in, &in);
    check("clEnqueueNDRangeKernel",
          clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){WORK_ITEMS}, NULL, 0, NULL, NULL));
    check("clEnqueueReadBuffer",
          clEnqueueReadBuffer(queue, out, CL_TRUE, (count - 1) * sizeof last, sizeof last, &last, 0, NULL, NULL));
    check("comparing the result", last == (cl_uint)(x + count - 1) ? CL_SUCCESS : CL_INVALID_VALUE);
    return EXIT_SUCCESS;
}
