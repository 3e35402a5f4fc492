// A fetch writes whether its texel is resident, and all threads give it one place.
// expect: bug race

// gpuproof: block=32 grid=1
__global__ void fetch(cudaTextureObject_t texture, float *out, bool *isResident) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0, isResident); // expect-here
}
