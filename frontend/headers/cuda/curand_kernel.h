// The device API of cuRAND is built in.
#pragma once

#include "curand.h"
#include "gpuproof_cuda.h"
