/* Splits a build's options, and tells the specification's from the vendors' and from mistakes. */
#include "validate/api/build_options.h"

#include "base/macros.h"

#include <stdbool.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The lists are parted by spaces. A star stands for any ending. */
static const char universal[] =
    "-D* -I* -w -Werror -cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -cl-mad-enable "
    "-cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math -create-library "
    "-enable-link-options";

static const char of_some_drivers[] =
    /* Of one version of the specification, or of an optional feature. */
    "-cl-std=CL1.0 -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL2.1 -cl-std=CL2.2 -cl-std=CL3.0 -cl-std=CL3.1 "
    "-cl-std=CLC++* -cl-std=c++ -cl-strict-aliasing -cl-kernel-arg-info -cl-fp32-correctly-rounded-divide-sqrt "
    "-cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-no-signed-zeroes -g* -x -spir-std=* "
    /* Of one vendor. */
    "-cl-nv-* -nv-* -cl-intel-* -cl-poison-unsupported-fp64-kernels -cl-no-prera-scheduling -ze-* -cmc -vc-codegen "
    "-igc_opts -profiling -s -cl-amd-* -legacy -frontend=* -save-temps* -cl-arm-* -cl-img-* -cl-qcom-* -qcom-* "
    "-cl-auto-vectorize-* "
    /* Of clang, to which many drivers pass them on. */
    "-O* -U* -W* -X* -f* -m* -include -cl-ext=*";

static const char with_separate_value[] = "-D -I -U -x -s -include -igc_opts -Xclang -mllvm";

static bool is_among(const struct build_option *option, const char *patterns)
{
    for (size_t length; (length = strcspn(patterns, " ")); patterns += length + (patterns[length] == ' ')) {
        bool is_prefix = patterns[length - 1] == '*';
        if ((is_prefix ? option->length >= length - 1 : option->length == length) &&
            strncmp(option->start, patterns, length - is_prefix) == 0)
            return true;
    }
    return false;
}

/* Quotes keep spaces in a word. */
static struct build_option next_word(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, SPACES), *end = start;
    for (char quote = '\0'; *end && (quote || !strchr(SPACES, *end)); end++) {
        if (*end == quote)
            quote = '\0';
        else if (!quote && (*end == '"' || *end == '\''))
            quote = *end;
    }
    *cursor = end;
    return (struct build_option){OPTION_UNKNOWN, start, (size_t)(end - start)};
}

struct build_option next_build_option(const char **cursor)
{
    struct build_option option = next_word(cursor);
    if (is_among(&option, universal))
        option.kind = OPTION_UNIVERSAL;
    else if (is_among(&option, of_some_drivers))
        option.kind = OPTION_OF_SOME_DRIVERS;
    if (is_among(&option, with_separate_value))
        next_word(cursor);
    return option;
}

enum option_kind kind_of_build_options(const char *options)
{
    enum option_kind kind = OPTION_UNIVERSAL;
    for (struct build_option option; (option = next_build_option(&options)).length;)
        kind = option.kind > kind ? option.kind : kind;
    return kind;
}
