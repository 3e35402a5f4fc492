// CUB's collectives, its utilities for one thread, and its device-wide algorithms.
#pragma once

#include "../gpuproof/CubDevice.h"
#include "../gpuproof/CubMoves.h"
#include "../gpuproof/CubScans.h"
