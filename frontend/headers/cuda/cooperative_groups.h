// Cooperative groups, with the atomics that the toolkit's header brings along.
#pragma once

#include "cuda/atomic"
#include "gpuproof/Groups.h"

#define _COOPERATIVE_GROUPS_H_
#define _CG_HAS_GRID_GROUP
#if __CUDA_ARCH__ >= 700
#define _CG_HAS_MATCH_COLLECTIVE
#endif
#if __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#endif
