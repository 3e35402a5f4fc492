// Three pointers rotate: one buffer is loaded, one is worked on and one is stored.
// expect: proved
// gpuproof: block=32 grid=1
// gpuproof: requires n <= 100000
__kernel void stream(__global const int *in, __global int *out, int n) {
  __local int a[32], b[32], c[32];
  __local int *load = a, *work = b, *store = c;
  work[get_local_id(0)] = store[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < n; ++k) {
    event_t e = async_work_group_copy(load, in + k * 32, 32, 0);
    e = async_work_group_copy(out + k * 32, store, 32, e);
    work[get_local_id(0)] *= 2;
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    __local int *old = store;
    store = work;
    work = load;
    load = old;
  }
}
