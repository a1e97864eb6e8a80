/* Checks that the arrays, lists and strings of a call are there, and can be read. */
#include "validate/api/pointer.h"

#include "base/sizes.h"
#include "base/text.h"
#include "call/finding.h"
#include "host/stack/peek.h"
#include "validate/host/memory.h"

_Atomic uintptr_t readable_pages[REMEMBERED_PAGES];

static bool byte_is_readable(const char *byte)
{
    uintptr_t page = (uintptr_t)byte >> PAGE_BITS;
    if (LIKELY(LOAD(readable_pages[page % REMEMBERED_PAGES]) == page))
        return page != 0;
    char copy;
    if (!peek(&copy, byte, 1))
        return false;
    STORE(readable_pages[page % REMEMBERED_PAGES], page);
    return true;
}

bool probe_readable(const void *pointer, size_t size)
{
    const char *first = pointer;
    if (UNLIKELY(size > 1U << PAGE_BITS))
        return range_is_readable((uintptr_t)first, size);
    return !size || (size_add((uintptr_t)first, size) != SIZE_MAX && byte_is_readable(first) &&
                     byte_is_readable(first + size - 1));
}

bool check_not_null(struct call *call, const char *name, const void *pointer)
{
    if (UNLIKELY(!pointer))
        REPORT_PARAMETER(call, RULE_PARAM_NULL_POINTER, name, "%s of %s is NULL", name, call->api);
    return pointer;
}

bool check_array(struct call *call, const char *name, const void *array, size_t count, size_t element_size)
{
    if (!check_not_null(call, name, array))
        return false;
    if (LIKELY(is_readable(array, size_multiply(count, element_size)))) {
        check_host_array(call, name, array, count, element_size);
        return true;
    }
    REPORT_PARAMETER(call, RULE_PARAM_WILD_POINTER, name, "%s of %s is %p, where there is no memory for %zu element%s",
                     name, call->api, array, count, plural(count));
    call_refuse(call, CL_INVALID_VALUE);
    return false;
}

bool check_list(struct call *call, const char *name, const void *list, size_t count, size_t element_size,
                enum list_need need)
{
    if (list && count)
        return check_array(call, name, list, count, element_size);
    if (count)
        REPORT_PARAMETER(call, RULE_PARAM_LIST, name, "%s of %s is NULL, but its count is %zu", name, call->api, count);
    else if (list)
        REPORT_PARAMETER(call, RULE_PARAM_LIST, name, "%s of %s is given, but its count is 0", name, call->api);
    else if (need == LIST_REQUIRED)
        REPORT_PARAMETER(call, RULE_PARAM_LIST, name, "%s of %s is empty", name, call->api);
    return false;
}

void check_result_list(struct call *call, const char *name, const void *list, size_t capacity, const void *count_ret)
{
    if (list && !capacity)
        REPORT_PARAMETER(call, RULE_PARAM_LIST, name, "%s of %s is given, but with room for 0 entries", name,
                         call->api);
    else if (!list && !count_ret)
        REPORT_PARAMETER(call, RULE_PARAM_LIST, name,
                         "%s has nowhere to put its answer: %s and the count are both NULL", call->api, name);
}

bool check_string(struct call *call, const char *name, const char *string)
{
    if (!check_array(call, name, string, 1, 1))
        return false;
    check_host_string(call, name, string);
    return true;
}

void check_user_data(struct call *call, bool has_callback, const void *user_data)
{
    if (user_data && !has_callback)
        REPORT(call, RULE_PARAM_CALLBACK, "%s is given user_data but no callback", call->api);
}
