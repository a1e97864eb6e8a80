/* The device's half of joins.c. */

#ifdef POCL_DEVICE_ADDRESS_BITS
#define FOCAL_JOIN __asm__ volatile("")
#define FOCAL_EXPOSE(variable) __asm__ volatile("" : : "r"(&variable) : "memory")
#else
#define FOCAL_JOIN
#define FOCAL_EXPOSE(variable)
#endif
