/* How to get from one x86-64 frame to its caller's, boiled down from the unwind tables. */
#pragma once

#include "host/dwarf/binary.h"

#if defined(__x86_64__) && defined(__LP64__)
#define HAS_FRAME_RULES 1
enum { FRAME_POINTER = 6, STACK_POINTER = 7 }; /* as DWARF numbers them */
#elif defined(__aarch64__)
#define HAS_FRAME_RULES 0
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#else
#define HAS_FRAME_RULES 0
enum { FRAME_POINTER = -1, STACK_POINTER = -1 };
#endif

/* The CFA is the stack pointer before the call that made the frame. The return address lies just below it. */
enum cfa_rule { CFA_UNKNOWN, CFA_FROM_SP, CFA_FROM_FP, CFA_STORED_AT_FP };
enum saved_fp_rule { FP_UNCHANGED, FP_SAVED_AT_CFA, FP_SAVED_AT_FP, FP_LOST };

struct frame_rule {
    enum cfa_rule cfa;
    enum saved_fp_rule saved_fp;
    intptr_t cfa_offset, saved_fp_offset;
};

/* CFA_UNKNOWN for the outermost frame, a signal frame and code without tables. For libdw tasks only. */
struct frame_rule frame_rule_at(struct binary *binary, uintptr_t address);

/* How far the CFA is above the stack pointer when no arguments have been pushed, in the function that starts at `entry`
 * and holds `address`; 0 if not known. For libdw tasks only. */
intptr_t resting_frame_size(struct binary *binary, uintptr_t entry, uintptr_t address);
