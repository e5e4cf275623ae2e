/* Stand-ins for the allocator, for OpenCL and for the last steps of a write. They count what is
 * alive, and fail on demand. The allocator's also serve libc, Jansson, expat, zlib and the rest,
 * but never fail the driver or HDF5, which would crash. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* NOLINTBEGIN: these are libc's own names. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef enum { FAULT_LUA, FAULT_MEMORY, FAULT_OPENCL, FAULT_DISK } fault_kind;

static _Thread_local struct {
    bool watching; /* in the thread of the script, and outside the driver */
    long blocks, bytes, objects;
    fault_kind kind;
    long calls, first, last; /* those from first to last fail, counting from 1 */
} faults;

/* A sanitizer allocates before it is ready to check anything. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define EXPORTED EARLY __attribute__((visibility("default")))

EARLY static bool strikes(fault_kind kind) {
    return faults.watching && faults.first > 0 && kind == faults.kind &&
           ++faults.calls >= faults.first && faults.calls <= faults.last;
}

/* ---- The allocator ---- */

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif

void *REAL(malloc)(size_t), *REAL(calloc)(size_t, size_t), *REAL(realloc)(void *, size_t);
void *REAL(memalign)(size_t, size_t), REAL(free)(void *);

EARLY static bool refuses(void *caller) {
    struct dl_find_object object;
    if (faults.first == 0 ||
        (_dl_find_object(caller, &object) == 0 && strstr(object.dlfo_link_map->l_name, "libhdf5")))
        return false;
    return strikes(FAULT_MEMORY) && (errno = ENOMEM);
}

#define REFUSES() refuses(__builtin_return_address(0))

EARLY static void *tally(void *block, long sign) {
    if (block && faults.watching) {
        faults.blocks += sign;
        faults.bytes += sign * (long)malloc_usable_size(block);
    }
    return block;
}

EXPORTED void *malloc(size_t size) { return REFUSES() ? NULL : tally(REAL(malloc)(size), 1); }

EXPORTED void *calloc(size_t count, size_t size) {
    return REFUSES() ? NULL : tally(REAL(calloc)(count, size), 1);
}

EXPORTED void *realloc(void *block, size_t size) {
    return REFUSES() ? NULL : tally(REAL(realloc)(tally(block, -1), size), 1);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
    return REFUSES() ? NULL : tally(REAL(memalign)(alignment, size), 1);
}

EXPORTED void free(void *block) { REAL(free)(tally(block, -1)); }

/* A sanitizer's own versions of these would pass by the above. */
EXPORTED void *reallocarray(void *block, size_t count, size_t size) {
    return realloc(block, count * size);
}

EXPORTED int posix_memalign(void **out, size_t alignment, size_t size) {
    return (*out = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

EXPORTED char *strdup(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = REFUSES() ? NULL : tally(REAL(malloc)(size), 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

/* LeakSanitizer excuses what the dynamic loader keeps only if that called it directly. */
EXPORTED const char *__lsan_default_suppressions(void) { return "leak:ld-linux"; }

/* ---- Other functions ----
 * Each takes at most 14 arguments, all integers or pointers, so one signature passes them all on.
 */

typedef intptr_t word;

#define WORDS(w)                                                                                   \
    w(0), w(1), w(2), w(3), w(4), w(5), w(6), w(7), w(8), w(9), w(10), w(11), w(12), w(13)
#define FORMAL(n) word a##n
#define ACTUAL(n) a##n

/* Defines a function, with a label that keeps it apart from any header's declaration. */
#define STAND_IN(name, failing, failure, afterwards)                                               \
    word stand_in_##name(WORDS(FORMAL)) __asm__(#name);                                            \
    word stand_in_##name(WORDS(FORMAL)) {                                                          \
        static word (*real)(WORDS(FORMAL));                                                        \
        if (failing)                                                                               \
            return (failure);                                                                      \
        faults.watching = false;                                                                   \
        real = real ? real : dlsym(RTLD_NEXT, #name);                                              \
        word result = real(WORDS(ACTUAL));                                                         \
        faults.watching = true;                                                                    \
        afterwards;                                                                                \
        return result;                                                                             \
    }

STAND_IN(pthread_create, strikes(FAULT_MEMORY), EAGAIN, )
STAND_IN(fsync, strikes(FAULT_DISK), (errno = ENOSPC, -1), )
STAND_IN(rename, strikes(FAULT_DISK), (errno = ENOSPC, -1), )

/* This one fails only as a whole. Jansson 2.14 carries on if a token has no room to grow, and then
 * aborts or misreads it. */
void *json_loads(const char *text, size_t flags, void *why) {
    void *(*real)(const char *, size_t, void *) = dlsym(RTLD_NEXT, "json_loads");
    if (REFUSES())
        return NULL;
    long first = faults.first;
    faults.first = 0;
    void *json = real(text, flags, why);
    faults.first = first;
    return json;
}

enum { OUT_OF_RESOURCES = -5 };

static word no_object(word status) {
    if (status)
        *(int *)status = OUT_OF_RESOURCES;
    return 0;
}

#define CALL(name, afterwards) STAND_IN(name, strikes(FAULT_OPENCL), OUT_OF_RESOURCES, afterwards)
#define COMMAND(name, event) CALL(name, faults.objects += (int)result == 0 && (event))
#define MAKER(name, status)                                                                        \
    STAND_IN(name, strikes(FAULT_OPENCL), no_object(status), faults.objects += result != 0)
/* A wait fails at its end, as when the work that it waited for has failed. */
#define WAIT(name)                                                                                 \
    STAND_IN(name, false, 0, result = strikes(FAULT_OPENCL) ? OUT_OF_RESOURCES : result)
#define SURE(name, change) STAND_IN(name, false, 0, faults.objects += (change))

MAKER(clCreateBuffer, a4)
MAKER(clCreateCommandQueue, a3)
MAKER(clCreateContext, a5)
MAKER(clCreateImage, a5)
MAKER(clCreateKernel, a2)
MAKER(clCreateProgramWithBinary, a6)
MAKER(clCreateProgramWithSource, a4)
MAKER(clCreateSampler, a4)
MAKER(clCreateSubBuffer, a4)
CALL(clCreateKernelsInProgram, faults.objects += a2 && (int)result == 0 ? (unsigned)a1 : 0)
STAND_IN(clEnqueueMapBuffer, strikes(FAULT_OPENCL), no_object(a9), )
COMMAND(clEnqueueCopyBuffer, a8)
COMMAND(clEnqueueCopyBufferRect, a12)
COMMAND(clEnqueueCopyBufferToImage, a8)
COMMAND(clEnqueueCopyImageToBuffer, a8)
COMMAND(clEnqueueFillBuffer, a8)
COMMAND(clEnqueueNDRangeKernel, a8)
COMMAND(clEnqueueReadBuffer, a8)
COMMAND(clEnqueueReadBufferRect, a13)
COMMAND(clEnqueueWriteBuffer, a8)
COMMAND(clEnqueueWriteBufferRect, a13)
CALL(clBuildProgram, )
CALL(clFlush, )
CALL(clGetEventInfo, )
CALL(clGetEventProfilingInfo, )
CALL(clGetKernelArgInfo, )
CALL(clGetKernelInfo, )
CALL(clGetKernelWorkGroupInfo, )
CALL(clGetProgramBuildInfo, )
CALL(clGetProgramInfo, )
CALL(clSetKernelArg, )
WAIT(clFinish)
WAIT(clWaitForEvents)
SURE(clEnqueueUnmapMemObject, 0)
SURE(clGetDeviceIDs, 0)
SURE(clGetDeviceInfo, 0) /* NVIDIA's keeps two blocks from its first call */
SURE(clGetPlatformIDs, 0)
SURE(clGetPlatformInfo, 0)
SURE(clRetainCommandQueue, 1)
SURE(clRetainContext, 1)
SURE(clRetainMemObject, 1)
SURE(clReleaseCommandQueue, -1)
SURE(clReleaseContext, -1)
SURE(clReleaseEvent, -1)
SURE(clReleaseKernel, -1)
SURE(clReleaseMemObject, -1)
SURE(clReleaseProgram, -1)
SURE(clReleaseSampler, -1)
/* NOLINTEND */

#endif
