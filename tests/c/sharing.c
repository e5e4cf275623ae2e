/* A queue and buffers that a program shares with halo. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "cl/device.h"
#include "tests/c/check.h"

enum { N = 1 << 16 }; /* enough for halo to map a buffer, in place of a copy to the host */

static cl_command_queue queue;

static void fill(cl_mem mem, float value) {
    CHECK(
        !clEnqueueFillBuffer(queue, mem, &value, sizeof value, 0, N * sizeof value, 0, NULL, NULL));
}

static float element(cl_mem mem, size_t i) {
    float value = 0;
    CHECK(!clEnqueueReadBuffer(queue, mem, CL_TRUE, i * sizeof value, sizeof value, &value, 0, NULL,
                               NULL));
    return value;
}

static cl_mem new_memory(cl_context context, cl_mem_flags flags) {
    cl_mem mem = clCreateBuffer(context, flags, N * sizeof(float), NULL, NULL);
    CHECK(mem != NULL);
    return mem;
}

static halo_value floats(cl_mem mem, size_t count) {
    return halo_value_memory("f32", mem, 1, &count);
}

static cl_context context_of(cl_command_queue of) {
    cl_context context = NULL;
    CHECK(!clGetCommandQueueInfo(of, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    return context;
}

/* (buffer, value) -> the buffer's last element before it is filled with the value */
static halo_status exchange(halo_host *host, void *user, const halo_value *arguments, size_t count,
                            halo_error *why) {
    (void)user;
    CHECK(count == 2 && arguments[0].type == HALO_MEMORY);
    float last = element(arguments[0].handle, N - 1);
    fill(arguments[0].handle, (float)arguments[1].number);
    return halo_host_return(host, halo_value_number(last), why);
}

static void each_side_sees_the_writes_of_the_other(halo_host *host, cl_mem mem) {
    fill(mem, 3);
    OK(halo_host_set(host, "x", floats(mem, N), &err));
    RUN(host, "assert(x.device == halo.device() and x[#x] == 3)\n"
              "doubled = x * 2; later = doubled + 1; on_host = x:to(halo.host)");
    fill(mem, 10);
    RUN(host, "assert(doubled[1] == 6 and later[1] == 7 and on_host[1] == 3 and x[1] == 10)\n"
              "local before = x + 1; x:fill(4); assert(before[1] == 11)");
    CHECK(element(mem, N - 1) == 4);
    OK(halo_host_set(host, "again", floats(mem, N), &err));
    RUN(host, "local before = again + 1; x:copy_from(x * x + x); assert(before[1] == 5)");
    CHECK(element(mem, 0) == 20);
    CHECK(halo_host_run(host, "kept = x + 1; error 'stop'", "test", &err) == HALO_ESCRIPT);
    fill(mem, 0);
    RUN(host, "assert(kept[1] == 21)");
}

static void callbacks_take_turns_also_in_a_profile(halo_host *host) {
    OK(halo_host_set(host, "exchange", halo_value_callback(exchange, NULL), &err));
    RUN(host, "local function turns()\n"
              "  local y = x * 0 + 5\n"
              "  assert(exchange(y, 1) == 5)\n"
              "  for k = 1, 50 do\n"
              "    local before = y + 0; y:fill(-k)\n"
              "    assert(exchange(y, k + 1) == -k and y[#y] == k + 1 and before[1] == k)\n"
              "  end\n"
              "end\n"
              "turns(); halo.profile(turns)");
}

static void memory_of_halo_stays_the_programs_while_it_is_retained(halo_host *host) {
    RUN(host, "I = halo.model('sphere', {precision = 'f32'}):eval(halo.grid {q = {0.01, "
              "0.02}}):slice(2, 2)\n"
              "made = x * 0 + 8");
    halo_value I = get(host, "I"), made = get(host, "made");
    CHECK(I.type == HALO_MEMORY && I.offset == 1 && I.count == 1);
    CHECK(fabs(element(I.handle, I.offset) / sphere(0.02, 50) - 1) < 1e-5); /* f32 */
    clRetainMemObject(made.handle);
    RUN(host, "made:close() collectgarbage() next_one = halo.device():zeros('f32', #x)");
    CHECK(element(made.handle, 0) == 8);
    clReleaseMemObject(made.handle);
}

static void unfit_memory_is_refused(halo_host *host, cl_mem mem, cl_context foreign) {
    halo_value shifted = floats(mem, N);
    shifted.offset = 1;
    FAILS(halo_host_set(host, "y", shifted, &err), HALO_EINVAL, "holds 65536");
    FAILS(halo_host_set(host, "y", floats(NULL, 1), &err), HALO_EINVAL, "cl_mem");
    cl_mem read_only = new_memory(context_of(queue), CL_MEM_READ_ONLY),
           other = new_memory(foreign, 0);
    FAILS(halo_host_set(host, "y", floats(read_only, N), &err), HALO_EINVAL, "read-only");
    FAILS(halo_host_set(host, "y", floats(other, N), &err), HALO_EINVAL, "another context");
    clReleaseMemObject(read_only);
    clReleaseMemObject(other);
}

static void a_result_stays_right_past_the_memory_limit(void) {
    enum { BYTES = 8 << 20 };
    halo_host *host = new_host((halo_host_options){.queue = queue, .memory_limit = BYTES / 2});
    cl_mem mem = clCreateBuffer(context_of(queue), 0, BYTES, NULL, NULL);
    OK(halo_host_set(host, "x", floats(mem, BYTES / sizeof(float)), &err));
    RUN(host, "x:fill(1) y = x * 2");
    fill(mem, 0);
    FAILS(halo_host_run(host, "z = halo.host:zeros('u8', 1e6)", "test", &err), HALO_ENOMEM,
          "limit");
    RUN(host, "assert(y:min() == 2) y = nil");
    RUN(host, "z = halo.host:zeros('u8', 1e6)");
    clReleaseMemObject(mem);
    halo_host_free(host);
}

static void share_with(halo_host *host, cl_context foreign) {
    cl_mem mem = new_memory(context_of(queue), 0);
    each_side_sees_the_writes_of_the_other(host, mem);
    callbacks_take_turns_also_in_a_profile(host);
    memory_of_halo_stays_the_programs_while_it_is_retained(host);
    unfit_memory_is_refused(host, mem, foreign);
    clReleaseMemObject(mem);
    RUN(host, "x:fill(2) assert(again[1] == 2)");
}

int main(void) {
    halo_host *first = new_host((halo_host_options){.share_buffers = 1}), *refused;
    void *halos;
    cl_device_id id = NULL;
    OK(halo_host_queue(first, &halos, &err));
    clGetCommandQueueInfo(halos, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    cl_context own = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    queue = halos;
    share_with(first, own);

    queue = clCreateCommandQueue(own, id, 0, NULL);
    halo_host *second = new_host((halo_host_options){.queue = queue, .share_buffers = 1});
    share_with(second, context_of(halos));
    a_result_stays_right_past_the_memory_limit();
    halo_host_free(second);
    halo_host_free(first);
    CHECK(halo_live_objects() == 0 && clFinish(queue) == CL_SUCCESS);
    clReleaseCommandQueue(queue);

    queue = clCreateCommandQueue(own, id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    halo_host_options options = {.size = sizeof options, .queue = queue};
    FAILS(halo_host_new(&options, &refused, &err), HALO_EINVAL, "out of order");
    clReleaseCommandQueue(queue);
    clReleaseContext(own);
    return 0;
}
