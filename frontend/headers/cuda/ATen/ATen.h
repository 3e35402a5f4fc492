// Stands for each header of PyTorch that is not built in by its own name.
#include <gpuproof/torch/All.h>
