/* A terminal hears of a slow build, and of nothing else. */
#include "instrument/twin/slow_notice.h"

#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { PATIENCE_MS = 30000 };

static void only_the_slow_build_is_named(void **state)
{
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY), saved = dup(STDERR_FILENO);
    assert_true(terminal >= 0 && saved >= 0 && unlockpt(terminal) == 0);
    int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    assert_true(screen >= 0 && dup2(screen, STDERR_FILENO) >= 0);

    struct slow_notice notice;
    slow_notice_begin(&notice, "quick");
    slow_notice_end(&notice);
    slow_notice_begin(&notice, "slow");
    int ready = poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, PATIENCE_MS);
    slow_notice_end(&notice);
    dup2(saved, STDERR_FILENO);

    static const char expected[] = "focal: building the twin of kernel 'slow'...";
    char shown[sizeof expected] = "";
    assert_true(ready == 1 && read(terminal, shown, strlen(expected)) > 0);
    assert_string_equal(shown, expected);
    close(screen);
    close(saved);
    close(terminal);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_slow_build_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
