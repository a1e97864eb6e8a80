/* Fails each allocation in turn, in a process of its own, while a correct program runs and then makes one mistake. The
 * program must get its results, no other finding, and one message.
 *
 *     stress_shortage LIBRARY once|lasting [STRIDE] */
#include "failing_heap.h"
#include "harness/fixture.h"
#include "random.h"
#include "valid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEPS = 40, SECONDS = 60, FEWEST_ALLOCATIONS = 20 };

static void run_program(struct shortage shortage)
{
    alarm(SECONDS);
    shortage_plan(shortage);
    fixture_open();
    valid_run(context, setting("STRESS_SEED", 1), STEPS * setting("STRESS_ROUNDS", 1));
    cl_mem buffer = make_buffer(0, BYTES);
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 16, 512, 0, NULL, NULL));
    fixture_close();
    fputs(shortage_has_struck() ? "struck\n" : "spared\n", stderr);
    exit(EXIT_SUCCESS);
}

static size_t count_of(const char *text, const char *piece)
{
    size_t count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

static bool is_acceptable(const char *output, const struct shortage *shortage)
{
    size_t notices = count_of(output, "focal: error: findings may be missing");
    size_t findings = count_of(output, "error: ") + count_of(output, "warning: ") - notices;
    size_t true_findings = count_of(output, "[range/overlap]");
    if (strstr(output, "spared\n"))
        return findings == 1 && true_findings == 1;
    /* Other libraries may get over a failure by themselves, and a buffer can do without its padding. */
    bool needs_notice = strstr(shortage->library, "focal") && !strstr(output, "went unguarded");
    return findings == true_findings && (notices == 1 || (notices == 0 && !needs_notice));
}

int main(int argc, char **argv)
{
    EXPECT(argc > 2);
    struct shortage shortage = {argv[1], 0, strcmp(argv[2], "lasting") == 0};
    unsigned stride = argc > 3 ? (unsigned)strtoul(argv[3], NULL, 10) : 1, runs = 0, failures = 0;
    static char output[1 << 16];
    for (; !strstr(output, "spared\n") && failures < 5; shortage.first += stride, runs++) {
        int file = memfd_create("output", 0), status = -1;
        pid_t child = fork();
        if (child == 0) {
            dup2(file, STDERR_FILENO);
            run_program(shortage);
        }
        EXPECT(waitpid(child, &status, 0) == child);
        ssize_t length = pread(file, output, sizeof output - 1, 0);
        EXPECT(length >= 0 && close(file) == 0);
        output[length] = '\0';
        if (status != 0 || !is_acceptable(output, &shortage)) {
            fprintf(stderr, "FAIL at allocation %u, wait status %d:\n%s", shortage.first, status, output);
            failures++;
        }
    }
    printf("%u runs over %u allocations, %u failed\n", runs, shortage.first, failures);
    return failures || shortage.first < FEWEST_ALLOCATIONS ? EXIT_FAILURE : EXIT_SUCCESS;
}
