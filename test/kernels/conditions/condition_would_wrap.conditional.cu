// Pasted, the condition's own product must not wrap.
// expect: conditional
// expect-condition: requires p >= 4 * (long long)w
__global__ void k(int *o, unsigned w, unsigned p){ unsigned x=threadIdx.x; if(x<w) for(int c=0;c<4;c++) o[(size_t)blockIdx.x*p+4*x+c]=x+blockIdx.x; }
