// vload4 asks only for the alignment of its elements.
// expect: proved
// gpuproof: block=64 grid=1
kernel void shift(global float4 *out, global const float *in) {
  out[get_global_id(0)] = vload4(get_global_id(0), in + 1);
}
