// CUB's block-wide and warp-wide collectives, and its utilities for one thread.
#pragma once

#include "../gpuproof/CubMoves.h"
#include "../gpuproof/CubScans.h"
