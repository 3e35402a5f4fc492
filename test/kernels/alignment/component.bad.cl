// A device may load the whole vector to get at one component.
// expect: bug alignment
// gpuproof: block=1 grid=1
kernel void first(global const float *in, global float *out) {
  out[0] = ((global const float4 *)(in + 1))->x; // expect-here
}
