/* Writes random kernels from a small grammar, which favours the shapes that real indices and guards have. */
#include "footprint/random_kernel.h"

#include "stress/random.h"

#include <string.h>

struct writer {
    struct text *out;
    unsigned loops, depth;
};

static void expand(struct writer *writer, const char *pattern);

static const char *leaf(void)
{
    return ONE_OF(const char *, "i", "i", "i", "x", "x", "u", "a", "b", "#", "#", "J", "J", "get_global_id(1)",
                  "get_local_id(0)", "get_group_id(0)", "get_global_size(0)", "get_local_size(0)", "get_num_groups(0)",
                  "at.y");
}

static const char *expression(void)
{
    return ONE_OF(const char *, "(E + E)", "(E + E)", "(E - E)", "(E * #)", "(E * # + E)", "(E * a + E)", "(E / P)",
                  "(E % P)", "(E & E)", "(E | #)", "(E ^ #)", "(E << 2)", "(E >> 1)", "(-E)", "(~E)", "(uchar)E",
                  "(char)(E * 29)", "(uint)E", "(int)E", "(C ? E : E)", "min((int)E, (int)E)", "max((uint)E, (uint)E)",
                  "clamp((int)E, 0, #)", "abs((int)E)", "limited(E, E)", "hidden(E)");
}

static const char *condition(void)
{
    return ONE_OF(const char *, "E < E", "i < a", "i >= b", "E <= E", "E > E", "E == E", "E != E", "(C && C)",
                  "(C || C)", "!(C)", "((C) & (C))", "is_inside(E, E)", "E % 2");
}

static const char *simple_statement(const struct writer *writer)
{
    if (writer->loops && one_in(5))
        return ONE_OF(const char *, "if (C) break;", "if (C) continue;", "x += #;", "p++;", "u -= b;");
    return ONE_OF(const char *, "WRITE(out, E);", "WRITE(out, E);", "WRITE(p, E);", "READ(out, E);", "READ(p, J);",
                  "put(p + E, E, log);", "x = E;", "x += E;", "u = E;", "p += E;", "if (C) return;", "halve(&x);",
                  "if (C) goto end;", "(void)(C && WRITE(out, x++));");
}

/* K is the counter of the loop, and B its body. */
static const char *compound_statement(void)
{
    return ONE_OF(const char *, "if (C) { S S }", "if (C) { S } else { S }", "for (int K = 0; K < (int)E % 9; K++) B",
                  "for (int K = i; K < a; K += get_global_size(0)) B", "for (uint K = #; K > 0; K--) B",
                  "for (int K = #; K >= 0; K -= 2) B", "for (int K = 8; K > 0; K >>= 1) B",
                  "for (uint K = 1; K <= b % 32; K *= 2) B", "for (uchar K = 250; K != 2; K += 2) B",
                  "{ int K = 0; while (K++ < #) B }", "{ int K = 0; do B while (++K < a % 5); x = K; }",
                  "switch (E % 4) { case 0: S case 1: S break; case 3: S break; default: S }");
}

static void expand_nested(struct writer *writer, const char *pattern)
{
    writer->depth++;
    expand(writer, pattern);
    writer->depth--;
}

static void write_symbol(struct writer *writer, char symbol)
{
    struct writer inner = {writer->out, writer->loops + 1, writer->depth};
    if (symbol == '#' || symbol == 'P')
        text_printf(writer->out, "%zu", below(8) + (symbol == 'P'));
    else if (symbol == 'K')
        text_printf(writer->out, "j%u", writer->loops);
    else if (symbol == 'J' && writer->loops)
        text_printf(writer->out, "j%zu", below(writer->loops));
    else if (symbol == 'J')
        text_printf(writer->out, "i");
    else if (symbol == 'B')
        expand(&inner, "{ S S }");
    else if (symbol == 'S')
        expand_nested(writer, writer->depth < 2 && one_in(3) ? compound_statement() : simple_statement(writer));
    else if (symbol == 'C')
        expand_nested(writer, writer->depth < 4 ? condition() : "E < E");
    else
        expand_nested(writer, below(5) < writer->depth ? leaf() : expression());
}

/* A symbol is one of these letters, with no other capital beside it. */
static void expand(struct writer *writer, const char *pattern)
{
    while (*pattern) {
        size_t capitals = strspn(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ#"), length = capitals ? capitals : 1;
        if (capitals == 1)
            write_symbol(writer, *pattern);
        else
            text_append(writer->out, pattern, length);
        pattern += length;
    }
}

void write_helpers(struct text *out)
{
    text_printf(out, "%s",
                "bool is_inside(int i, int n) { return i >= 0 && i < n; }\n"
                "int limited(int i, int n) { if (i >= n) return n - 1; if (i < 0) i = 0; return i; }\n"
                "int hidden(int i) { volatile int copy = i; return copy; }\n"
                "void halve(int *i) { *i /= 2; }\n"
                "void put(global int *p, short i, LOG) { if (i % 3) WRITE(p, i); }\n");
}

void write_random_kernel(struct text *out, unsigned number)
{
    text_printf(out, "KERNEL void k%u(global int *out, int a, uint b, LOG) {\n", number);
    expand(&(struct writer){out, 0, 0}, "  int i = get_global_id(0), x = #; uint u = i; global int *p = out;\n"
                                        "  int2 at = (int2)(i, a);\n  S\n  S\n  S\n  S\nend:;\n}\n");
}
