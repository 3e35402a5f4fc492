// The standard headers that NVCC includes unasked. They are read only for a file that needs them.
#pragma once

#if __has_include(<cmath>)
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>
#include <type_traits>
#include <utility>
#endif
