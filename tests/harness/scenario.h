/* Scenarios: small OpenCL programs that run under the layer, each in a process of its own.
 *
 *     SCENARIO(copy_overlaps, .rule = "range/overlap", .says = {"512 bytes"})
 *     {
 *         BLAME(clEnqueueCopyBuffer(queue, buffer, buffer, 0, faulty ? 16 : 512, 512, 0, NULL, NULL));
 *     }
 *
 * With `faulty` set, it must get that rule at the blamed line and no other finding, at every level that can see it.
 * Without, it must get none at all, not even a note, other than of a kernel's unread result. A scenario with no rule is
 * a correct program. For a finding inside a kernel, the blamed line is that of the launch.
 *
 * `PROGRAM` judges all scenarios and `PROGRAM NAME` one; it exits with 77 if all that it tried were skipped.
 * `PROGRAM NAME faulty|correct` runs one variant directly, in whatever environment it is given. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define FOCAL_LAYER BUILD_FOLDER "/libfocal_layer.so"

struct scenario {
    const char *name;
    void (*run)(bool faulty);
    const char *rule;
    const char *says[4];  /* pieces of text that the finding has */
    const char *also[2];  /* other rules that the faulty variant may get */
    const char *notes[2]; /* notes that either variant may get */
    const char *options;  /* added to FOCAL_OPTIONS */
    const char *driver;   /* run on the test driver, with this as FAKE_DRIVER */
    const char *layers;   /* OPENCL_LAYERS, if not $SCENARIO_LAYERS or else FOCAL_LAYER alone */
    bool full;            /* the faulty variant needs level full */
    bool kernel;          /* the faulty variant needs level kernel */
    bool dangerous;       /* the driver may crash or hang on the faulty variant, so it ends at its finding */
    bool leaks;           /* ignore leaks, so that it need not release what it creates */
    struct scenario *next;
};

void scenario_register(struct scenario *scenario);
void scenario_blame(int line);
void scenario_fail(const char *file, int line, const char *condition) __attribute__((noreturn));

/* How many findings so far have this piece of text, how many records of checks that were left out, and how many lines
 * of the output. Only under the judge. */
size_t scenario_findings(const char *text);
size_t scenario_unchecked(const char *text);
size_t scenario_prints(const char *text);

/* Ends a scenario that this driver or compiler makes impossible. */
void scenario_skip(const char *reason) __attribute__((noreturn));

#define SCENARIO(id, ...)                                                        \
    static void id(bool faulty);                                                 \
    __attribute__((constructor)) static void register_##id(void)                 \
    {                                                                            \
        static struct scenario scenario = {.name = #id, .run = id, __VA_ARGS__}; \
        scenario_register(&scenario);                                            \
    }                                                                            \
    static void id(__attribute__((unused)) bool faulty)

/* Marks the line that the finding must point at. Keep it on one line. */
#define BLAME(expression) (scenario_blame(__LINE__), expression)

#define EXPECT(condition) ((condition) ? (void)0 : scenario_fail(__FILE__, __LINE__, #condition))
