// The correct twin of cleared_atomically.bad.cl.
// expect: proved
// options: -- -cl-std=CL2.0
// gpuproof: block=64 grid=1
__kernel void cleared_atomically(__global int *out) {
  __local atomic_int count;
  if (get_local_id(0) == 63) atomic_store(&count, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = atomic_fetch_add(&count, 1);
}
