// The contents of this toolkit header are built in.
#pragma once

#include "../../gpuproof/CubDevice.h"
