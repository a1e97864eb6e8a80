/* The OpenCL objects that a scenario starts with. What the functions here create is released when it ends. */
#pragma once

#include "harness/scenario.h"

#include <CL/cl.h>

enum { COUNT = 256, BYTES = COUNT * sizeof(cl_int) };

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

void fixture_open(void);
void fixture_close(void);

/* Skips the scenario on a real driver with this word in its platform's name or version. */
void skip_on(const char *platform_word, const char *reason);

cl_context make_context(void);
cl_command_queue make_queue(cl_command_queue_properties properties);

/* Filled with zeros. */
cl_mem make_buffer(cl_mem_flags flags, size_t size);
cl_mem make_sub_buffer(cl_mem parent, size_t offset, size_t size);

/* RGBA floats, filled with zeros. A depth of 0 makes it two-dimensional. */
cl_mem make_image(cl_mem_flags flags, size_t width, size_t height, size_t depth);

/* RGBA floats, not written, with `side` pixels or layers in each dimension that the type has. */
cl_mem make_image_of_type(cl_mem_object_type type, size_t side);

/* Coarse-grained, and fine-grained. They skip the scenario on a device without such SVM. */
void *make_svm(size_t size);
void *make_fine_svm(size_t size);

cl_program make_program(const char *source, const char *options);

cl_kernel make_named_kernel(cl_program program, const char *name);

/* The one kernel in `source`. */
cl_kernel make_kernel(const char *source);

/* fill(global int *out, int value) and copy(global const int *in, global int *out), with their arguments set. */
cl_kernel make_fill_kernel(cl_mem out, cl_int value);
cl_kernel make_copy_kernel(cl_mem in, cl_mem out);

/* Macros, so that the call is on the scenario's own line. */
#define SET_ARGUMENT(kernel, index, variable) clSetKernelArg(kernel, index, sizeof(variable), &(variable))
#define LAUNCH(queue, kernel) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL)

/* With a blocking read on `queue`. */
cl_int first_int(cl_mem buffer);
