// The kernel tests the field itself, so its test is what is wrong.
// expect: bug bounds
// gpuproof: block=32 grid=1
struct Date {
  int month, year;
};
__constant__ int leapDays[120];
__global__ void days(int *out, const Date *dates) {
  int year = dates[threadIdx.x].year;
  if (year >= 1900 && year <= 2020)
    out[threadIdx.x] = leapDays[year - 1900]; // expect-here
}
