/* The macros with which the rows of the table are written, and read. */
#pragma once

/* Parameters that many functions have. */
#define QUEUE_PARAMETER (TARGET_QUEUE, command_queue)
#define ERROR_PARAMETER (ERROR_RESULT, errcode_ret)
#define WAIT_PARAMETERS (WAIT_COUNT, num_events_in_wait_list), (WAIT_LIST, event_wait_list), (NEW_EVENT, event)
#define ANSWER_PARAMETERS (SIZE, param_value_size), (ANSWER, param_value), (SIZE_RESULT, param_value_size_ret)
#define QUERY_PARAMETERS (QUERY_NAME, param_name), ANSWER_PARAMETERS
#define SHARING_PARAMETERS QUEUE_PARAMETER, (COUNT, num_objects), (MEMORIES, mem_objects), WAIT_PARAMETERS

/* Apply a macro to each (type, name): the first puts commas between the results, and the second nothing. */
#define LIST_PARAMETERS(macro, ...) EACH(macro, COMMA, PARAMETER_COUNT(__VA_ARGS__), __VA_ARGS__)
#define FOR_EACH_PARAMETER(macro, ...) EACH(macro, NO_COMMA, PARAMETER_COUNT(__VA_ARGS__), __VA_ARGS__)

// clang-format off
#define PARAMETER_COUNT(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define COMMA() ,
#define NO_COMMA()
#define EACH(macro, between, count, ...) EACH_OF(macro, between, count, __VA_ARGS__)
#define EACH_OF(macro, between, count, ...) EACH_##count(macro, between, __VA_ARGS__)
#define EACH_1(macro, between, first) macro first
#define EACH_2(macro, between, first, ...) macro first between() EACH_1(macro, between, __VA_ARGS__)
#define EACH_3(macro, between, first, ...) macro first between() EACH_2(macro, between, __VA_ARGS__)
#define EACH_4(macro, between, first, ...) macro first between() EACH_3(macro, between, __VA_ARGS__)
#define EACH_5(macro, between, first, ...) macro first between() EACH_4(macro, between, __VA_ARGS__)
#define EACH_6(macro, between, first, ...) macro first between() EACH_5(macro, between, __VA_ARGS__)
#define EACH_7(macro, between, first, ...) macro first between() EACH_6(macro, between, __VA_ARGS__)
#define EACH_8(macro, between, first, ...) macro first between() EACH_7(macro, between, __VA_ARGS__)
#define EACH_9(macro, between, first, ...) macro first between() EACH_8(macro, between, __VA_ARGS__)
#define EACH_10(macro, between, first, ...) macro first between() EACH_9(macro, between, __VA_ARGS__)
#define EACH_11(macro, between, first, ...) macro first between() EACH_10(macro, between, __VA_ARGS__)
#define EACH_12(macro, between, first, ...) macro first between() EACH_11(macro, between, __VA_ARGS__)
#define EACH_13(macro, between, first, ...) macro first between() EACH_12(macro, between, __VA_ARGS__)
#define EACH_14(macro, between, first, ...) macro first between() EACH_13(macro, between, __VA_ARGS__)
// clang-format on
