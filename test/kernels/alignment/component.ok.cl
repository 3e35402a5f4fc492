// The vectors whose components are named are aligned.
// expect: proved
// gpuproof: block=1 grid=1
kernel void first(global const float *in, global float *out) {
  out[0] = ((global const float4 *)(in + 4))->x;
  ((global float3 *)(out + 4))->y = 0;
}
