// Of cuFFT's extensions, only what they share with the rest.
#pragma once

#include "cufft.h"
