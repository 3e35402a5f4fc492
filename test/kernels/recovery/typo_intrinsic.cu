// The toolkit has no such intrinsic.
// expect: error
// expect-message: '__syncthread'
__global__ void meet() { __syncthread(); }
