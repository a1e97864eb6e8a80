/* For question 7 the probe has no kernel if the macro is undefined, and else one named focal_7_. If the value is
 * wanted, binary digits follow: one for whether it is unsigned, and 64 for the value. */
#include "source/macro_probe.h"

#include "base/allocate.h"
#include "base/text.h"
#include "driver/driver.h"

#include <fenv.h>
#include <string.h>

#define PREFIX "focal_"

enum { VALUE_BITS = 64, DIGITS = VALUE_BITS + 1 };

static void write_digit_list(struct text *source, const char *separator, const char *stem)
{
    for (int digit = 0; digit < DIGITS; digit++)
        text_printf(source, "%s%s%d", separator, stem, digit);
}

/* Defines FOCAL_NAME(stem), which appends the values of FOCAL_0 and the following. */
static void write_name_macro(struct text *source)
{
    text_printf(source, "#define FOCAL_PASTE(stem");
    write_digit_list(source, ",", "d");
    text_printf(source, ") stem");
    write_digit_list(source, "##", "d");
    text_printf(source, "\n#define FOCAL_EXPAND(stem");
    write_digit_list(source, ",", "d");
    text_printf(source, ") FOCAL_PASTE(stem");
    write_digit_list(source, ",", "d");
    text_printf(source, ")\n#define FOCAL_NAME(stem) FOCAL_EXPAND(stem");
    write_digit_list(source, ",", "FOCAL_");
    text_printf(source, ")\n");
}

static void write_question(struct text *source, const struct macro_question *question, size_t index)
{
    text_printf(source, "#ifdef %s\n", question->name);
    for (int digit = 0; question->needs_value && digit < DIGITS; digit++) {
        text_printf(source, "#undef FOCAL_%d\n", digit);
        if (digit)
            text_printf(source, "#if (%s+0)>>%d&1\n", question->name, VALUE_BITS - digit);
        else
            text_printf(source, "#if (%s+0)*0-1>0\n", question->name);
        text_printf(source, "#define FOCAL_%d 1\n#else\n#define FOCAL_%d 0\n#endif\n", digit, digit);
    }
    text_printf(source, question->needs_value ? "kernel void FOCAL_NAME(" PREFIX "%zu_)" : "kernel void " PREFIX "%zu_",
                index);
    text_printf(source, "(int unused) {}\n#endif\n");
}

/* One more question has a known answer, which shows that the driver has a preprocessor and reports names whole. */
static const struct macro_question control = {"FOCAL_CONTROL", true, MACRO_SIGNED, 37};

static struct text write_probe(const struct macro_question *questions, size_t count)
{
    struct text source = {0};
    write_name_macro(&source);
    text_printf(&source, "#define %s %d\n", control.name, (int)control.value);
    for (size_t i = 0; i <= count; i++)
        write_question(&source, i < count ? &questions[i] : &control, i);
    return source;
}

static void read_answer(const char *name, struct macro_question *questions, size_t count,
                        struct macro_question *control_answer)
{
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return;
    char *digits;
    size_t index = strtoul(name + strlen(PREFIX), &digits, 10);
    if (index > count || *digits++ != '_')
        return;
    struct macro_question *question = index < count ? &questions[index] : control_answer;
    question->state = strlen(digits) != DIGITS ? MACRO_DEFINED : *digits == '1' ? MACRO_UNSIGNED : MACRO_SIGNED;
    question->value = question->state == MACRO_DEFINED ? 0 : strtoull(digits + 1, NULL, 2);
}

static bool read_answers(cl_program program, struct macro_question *questions, size_t count)
{
    struct macro_question control_answer = {0};
    cl_uint kernel_count = 0;
    cl_kernel *kernels = allocate(count + 1, sizeof(cl_kernel));
    if (!kernels || driver.clCreateKernelsInProgram(program, (cl_uint)count + 1, kernels, &kernel_count) != CL_SUCCESS)
        kernel_count = 0;
    bool has_all = true;
    for (cl_uint i = 0; i < kernel_count; i++) {
        char name[128] = "";
        has_all &= !driver.clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
        read_answer(name, questions, count, &control_answer);
        driver.clReleaseKernel(kernels[i]);
    }
    free(kernels);
    return has_all && control_answer.state == control.state && control_answer.value == control.value;
}

bool probe_macros(const struct context *context, const struct device *device, const char *build_options,
                  struct macro_question *questions, size_t count)
{
    /* Compilers compute with floating point, and the application may trap that. */
    fenv_t environment;
    feholdexcept(&environment);
    struct text source = write_probe(questions, count);
    const char *text = source.bytes;
    cl_device_id handle = LOAD(device->object.handle);
    cl_program program =
        source.truncated ? NULL : driver.clCreateProgramWithSource(LOAD(context->object.handle), 1, &text, NULL, NULL);
    bool is_answered = program && driver.clBuildProgram(program, 1, &handle, build_options, NULL, NULL) == CL_SUCCESS &&
                       read_answers(program, questions, count);
    if (program)
        driver.clReleaseProgram(program);
    text_free(&source);
    fesetenv(&environment);
    return is_answered;
}
