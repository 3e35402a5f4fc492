// Only a field that is out of range leaves the array.
// expect: unknown
// expect-message: this needs an element of 'dates' that is out of range
// gpuproof: block=32 grid=1
struct Date {
  int month, year;
};
__constant__ int leapDays[120];
__global__ void days(int *out, const Date *dates) {
  int year = dates[threadIdx.x].year;
  out[threadIdx.x] = leapDays[year - 1900]; // expect-here
}
