// Cooperative groups, with the atomics that the toolkit's header brings along.
#pragma once

#include "cuda/atomic"
#include "gpuproof/Groups.h"
