/* The integer arithmetic of OpenCL C, on intervals. */
#include "base/interval.h"

static const struct interval either = {0, 1};

struct interval interval_of_type(struct integer_type type)
{
    if (type.bits >= 64)
        return (struct interval){INT64_MIN, INT64_MAX};
    int64_t count = (int64_t)(UINT64_C(1) << type.bits);
    return type.is_signed ? (struct interval){-count / 2, count / 2 - 1} : (struct interval){0, count - 1};
}

static bool multiply(struct interval a, struct interval b, struct interval *result)
{
    int64_t corners[4];
    if (__builtin_mul_overflow(a.low, b.low, &corners[0]) || __builtin_mul_overflow(a.low, b.high, &corners[1]) ||
        __builtin_mul_overflow(a.high, b.low, &corners[2]) || __builtin_mul_overflow(a.high, b.high, &corners[3]))
        return false;
    *result = interval_of(corners[0]);
    for (int i = 1; i < 4; i++)
        *result = interval_hull(*result, interval_of(corners[i]));
    return true;
}

bool interval_without_wrap(enum operation operation, struct integer_type type, struct interval a, struct interval b,
                           struct interval *result)
{
    bool fits = false;
    *result = a;
    if (operation == OPERATION_CONVERT)
        fits = true;
    else if (operation == OPERATION_ADD)
        fits = !__builtin_add_overflow(a.low, b.low, &result->low) &&
               !__builtin_add_overflow(a.high, b.high, &result->high);
    else if (operation == OPERATION_SUBTRACT)
        fits = !__builtin_sub_overflow(a.low, b.high, &result->low) &&
               !__builtin_sub_overflow(a.high, b.low, &result->high);
    else if (operation == OPERATION_MULTIPLY)
        fits = multiply(a, b, result);
    return fits && interval_covers(interval_of_type(type), *result);
}

static int64_t wrap_value(struct integer_type type, uint64_t value)
{
    unsigned spare = 64U - type.bits;
    return type.is_signed ? (int64_t)(value << spare) >> spare : (int64_t)(value << spare >> spare);
}

static struct interval wrap(struct integer_type type, struct interval a)
{
    struct interval result = {wrap_value(type, (uint64_t)a.low), wrap_value(type, (uint64_t)a.high)};
    bool is_one_piece =
        result.low <= result.high && (uint64_t)result.high - (uint64_t)result.low == (uint64_t)a.high - (uint64_t)a.low;
    return is_one_piece ? result : interval_of_type(type);
}

static struct interval apply_wrapping(enum operation operation, struct integer_type type, struct interval a,
                                      struct interval b)
{
    struct interval result;
    if (interval_without_wrap(operation, type, a, b, &result))
        return result;
    if (type.is_signed && operation != OPERATION_CONVERT)
        return interval_of_type(type);
    if (interval_without_wrap(operation, LONG_TYPE, a, b, &result))
        return wrap(type, result);
    if (!interval_is_single(a) || !interval_is_single(b))
        return interval_of_type(type);
    uint64_t x = (uint64_t)a.low, y = (uint64_t)b.low;
    uint64_t bits = operation == OPERATION_ADD ? x + y : operation == OPERATION_SUBTRACT ? x - y : x * y;
    return interval_of(wrap_value(type, bits));
}

/* Whether the intervals show the numbers in their true order, which those of a large ulong do not. */
static bool are_plain(struct integer_type type, struct interval a, struct interval b)
{
    return type.is_signed || (a.low >= 0 && b.low >= 0);
}

static struct interval divide(struct integer_type type, struct interval a, struct interval b)
{
    if (b.low <= 0 || !are_plain(type, a, b))
        return interval_of_type(type);
    return (struct interval){a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low)};
}

static struct interval take_remainder(struct integer_type type, struct interval a, struct interval b)
{
    if (b.low <= 0)
        return interval_of_type(type);
    if (!are_plain(type, a, b)) {
        return interval_is_single(a) && interval_is_single(b)
                   ? interval_of((int64_t)((uint64_t)a.low % (uint64_t)b.low))
                   : (struct interval){0, b.high - 1};
    }
    if (interval_is_single(b) && a.low / b.low == a.high / b.low)
        return (struct interval){a.low % b.low, a.high % b.low};
    return interval_common((struct interval){1 - b.high, b.high - 1}, interval_hull(a, interval_of(0)));
}

static struct interval shift_left(struct integer_type type, struct interval a, struct interval count)
{
    if (count.low >= 0 && count.high < 64 && interval_is_single(a) && interval_is_single(count))
        return interval_of(wrap_value(type, (uint64_t)a.low << count.low));
    struct interval result;
    if (count.low < 0 || count.high > 62 ||
        !multiply(a, (struct interval){INT64_C(1) << count.low, INT64_C(1) << count.high}, &result))
        return interval_of_type(type);
    return wrap(type, result);
}

static struct interval shift_right(struct integer_type type, struct interval a, struct interval count)
{
    if (count.low < 0)
        return interval_of_type(type);
    int least = count.low < 63 ? (int)count.low : 63, most = count.high < 63 ? (int)count.high : 63;
    if (are_plain(type, a, count))
        return (struct interval){a.low >> (a.low < 0 ? least : most), a.high >> (a.high < 0 ? most : least)};
    return least ? (struct interval){0, (int64_t)(UINT64_MAX >> least)} : interval_of_type(type);
}

/* The smallest number of the form 2^n - 1 that is no less. */
static int64_t all_bits_up_to(int64_t value)
{
    return value ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)value)) : 0;
}

static struct interval mask(struct integer_type type, struct interval a, int64_t bits)
{
    uint64_t inverse = (uint64_t)wrap_value((struct integer_type){type.bits, false}, ~(uint64_t)bits);
    bool rounds_down = (inverse & (inverse + 1)) == 0 && a.low >= 0;
    bool keeps_low_bits = bits >= 0 && bits == all_bits_up_to(bits) && (a.low & ~bits) == (a.high & ~bits);
    if (interval_is_single(a) || rounds_down || keeps_low_bits)
        return (struct interval){a.low & bits, a.high & bits};
    if (bits >= 0)
        return (struct interval){0, a.low >= 0 && a.high < bits ? a.high : bits};
    return a.low >= 0 ? (struct interval){0, a.high} : interval_of_type(type);
}

static struct interval bit_and(struct integer_type type, struct interval a, struct interval b)
{
    if (interval_is_single(b))
        return mask(type, a, b.low);
    if (interval_is_single(a))
        return mask(type, b, a.low);
    if (a.low < 0 && b.low < 0)
        return interval_of_type(type);
    return (struct interval){0, a.low < 0 || (b.low >= 0 && b.high < a.high) ? b.high : a.high};
}

static struct interval bit_or(enum operation operation, struct integer_type type, struct interval a, struct interval b)
{
    if (interval_is_single(a) && interval_is_single(b))
        return interval_of(operation == OPERATION_BIT_OR ? a.low | b.low : a.low ^ b.low);
    if (a.low < 0 || b.low < 0)
        return interval_of_type(type);
    /* The smaller operand changes only the low bits of the larger. */
    struct interval larger = a.high > b.high ? a : b;
    int64_t changed = all_bits_up_to(a.high > b.high ? b.high : a.high);
    return (struct interval){larger.low & ~changed, larger.high | changed};
}

static struct interval less(struct integer_type type, struct interval a, struct interval b)
{
    if (!are_plain(type, a, b)) {
        if ((a.low < 0) != (a.high < 0) || (b.low < 0) != (b.high < 0))
            return either;
        if ((a.low < 0) != (b.low < 0))
            return interval_of(b.low < 0);
    }
    return a.high < b.low ? interval_of(1) : a.low >= b.high ? interval_of(0) : either;
}

static struct interval choose(enum operation operation, struct integer_type type, struct interval a, struct interval b)
{
    bool takes_less = operation == OPERATION_MINIMUM;
    if (are_plain(type, a, b)) {
        struct interval hull = interval_hull(a, b), common = interval_common(a, b);
        return takes_less ? (struct interval){hull.low, common.high} : (struct interval){common.low, hull.high};
    }
    struct interval order = less(type, a, b);
    if (interval_is_single(order))
        return order.low == takes_less ? a : b;
    if (takes_less && (a.low >= 0 || b.low >= 0))
        return (struct interval){0, a.low >= 0 ? a.high : b.high};
    return interval_hull(a, b);
}

struct interval interval_apply(enum operation operation, struct integer_type type, struct interval a, struct interval b)
{
    switch (operation) {
    case OPERATION_DIVIDE:
        return divide(type, a, b);
    case OPERATION_REMAINDER:
        return take_remainder(type, a, b);
    case OPERATION_SHIFT_LEFT:
        return shift_left(type, a, b);
    case OPERATION_SHIFT_RIGHT:
        return shift_right(type, a, b);
    case OPERATION_BIT_AND:
        return bit_and(type, a, b);
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
        return bit_or(operation, type, a, b);
    case OPERATION_MINIMUM:
    case OPERATION_MAXIMUM:
        return choose(operation, type, a, b);
    case OPERATION_LESS:
        return less(type, a, b);
    case OPERATION_EQUAL:
        if (interval_is_empty(interval_common(a, b)))
            return interval_of(0);
        return interval_is_single(a) && interval_is_single(b) ? interval_of(1) : either;
    default:
        return apply_wrapping(operation, type, a, b);
    }
}
