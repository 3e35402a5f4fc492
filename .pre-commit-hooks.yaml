# gpuproof runs kernels in parallel itself, hence require_serial.
- id: gpuproof
  name: gpuproof
  description: Verify OpenCL C and CUDA kernels. Builds gpuproof on first use.
  entry: packaging/pre-commit-hook built
  language: script
  files: (?i)\.(cl|clh|ocl|opencl|cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tpp)$
  require_serial: true

- id: gpuproof-system
  name: gpuproof
  description: Verify OpenCL C and CUDA kernels with the gpuproof on the PATH.
  entry: packaging/pre-commit-hook installed
  language: script
  files: (?i)\.(cl|clh|ocl|opencl|cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tpp)$
  require_serial: true
