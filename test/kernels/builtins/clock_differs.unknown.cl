// A clock takes no arguments, but is not the same in all work-items.
// expect: unknown
// expect-message: a call to 'clock_read_device'
// gpuproof: block=64 grid=1
ulong __attribute__((overloadable)) clock_read_device(void);
__kernel void clock_differs(__global ulong *out) { out[0] = clock_read_device(); } // expect-here
