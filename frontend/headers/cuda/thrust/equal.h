// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/equal.h>)
#include_next <thrust/equal.h>
#else
#include "../gpuproof/Thrust.h"
#endif
