// A device may store the whole vector to set one component.
// expect: bug alignment
// gpuproof: block=1 grid=1
kernel void first(global float *out) {
  ((global float3 *)(out + 2))->y = 0; // expect-here
}
