// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/iterator/zip_iterator.h>)
#include_next <thrust/iterator/zip_iterator.h>
#else
#include "../../gpuproof/Thrust.h"
#endif
