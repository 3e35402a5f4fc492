// Launches an empty kernel many times: launch_loop same|counter|sizes COUNT
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  const int counts = strcmp(argv[1], "same") != 0, resizes = strcmp(argv[1], "sizes") == 0;
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const char *source = "kernel void advance(global float *from, global float *to, int n, int step,"
                       "                    float time) {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "-w", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "advance", NULL);
  cl_mem buffers[2];
  for (int index = 0; index < 2; ++index)
    buffers[index] = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);

  for (int launch = 0, total = atoi(argv[2]); launch < total; ++launch) {
    const int step = counts ? launch : 0, n = resizes ? 1 + rand() % 1024 : 1024;
    const float time = step * 0.001f;
    const size_t local = 16, global = resizes ? (n + local - 1) / local * local : local;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[launch % 2]);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - launch % 2]);
    clSetKernelArg(kernel, 2, sizeof(n), &n);
    clSetKernelArg(kernel, 3, sizeof(step), &step);
    clSetKernelArg(kernel, 4, sizeof(time), &time);
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL))
      return 1;
    if (launch % 100 == 99)
      clFinish(queue);
  }
  return clFinish(queue) != CL_SUCCESS;
}
