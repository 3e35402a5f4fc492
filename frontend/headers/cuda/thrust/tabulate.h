// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/tabulate.h>)
#include_next <thrust/tabulate.h>
#else
#include "../gpuproof/Thrust.h"
#endif
