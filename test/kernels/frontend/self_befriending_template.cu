// A class template that befriends itself, as CuTe's tuple does.
// expect: proved
// gpuproof: block=64 grid=1
template <class T> struct Box {
  template <class> friend struct Box;
  T value;
};
__global__ void fill(Box<int> *out) { out[threadIdx.x].value = 1; }
