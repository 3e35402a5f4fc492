// The barrier is only for SPIR, which is no device, and for devices older than OpenCL 2.0.
// expect: bug race
// gpuproof: block=64 grid=1
kernel void mirror(global int *out) {
  local int tile[64];
  tile[get_local_id(0)] = get_local_id(0); // expect-here
#if defined __SPIR__ || __OPENCL_VERSION__ < 200
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  out[get_local_id(0)] = tile[63 - get_local_id(0)]; // expect-here
}
