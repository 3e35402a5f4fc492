// Of this header, PyTorch's atomics are built in.
#pragma once

#include <ATen/cuda/Atomic.cuh>
