// Pasted, the condition must not let a negative pitch pass as a huge unsigned one.
// expect: conditional
// expect-condition: requires p >= (long long)w
__global__ void k(int *o, unsigned w, int p){ for(long x=threadIdx.x;x<w;x+=blockDim.x) o[(long)blockIdx.x*p+x]=blockIdx.x; }
