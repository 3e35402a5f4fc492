# For rattler-build. It builds what is committed in this repository, unless told of another.
context:
  version: 0.1.0
  # A precompiled header is built in, and only the Clang that wrote it reads it.
  clang: 22.1.0

package:
  name: gpuproof
  version: ${{ version }}

source:
  git: ${{ env.get("GPUPROOF_GIT_URL", default="../..") }}
  rev: ${{ env.get("GPUPROOF_GIT_REV", default="HEAD") }}

build:
  number: 0
  skip: not linux
  script:
    # The package of the SPIR-V translator asks for a later release of LLVM than Clang's does.
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DBUILD_TESTING=OFF -DGPUPROOF_BUNDLE=OFF -DGPUPROOF_SPIRV=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
  host:
    - clangdev ${{ clang }}.*
    - llvmdev ${{ clang }}.*
    - libz3 5.1.*
    - libboost-headers
    - cli11
    - cereal
    - tomlplusplus
    - opencl-headers
    # Named by LLVM's CMake package
    - libxml2-devel
    - zlib
    - zstd
  run:
    # Clang's headers, and its libraries
    - clang-22 ${{ clang }}.*
    - libclang-cpp22.1 ${{ clang }}.*
    - libllvm22 ${{ clang }}.*
    - libz3 5.1.*
    # Read where a kernel uses a part that is not built in
    - cccl 3.0.*
  ignore_run_exports:
    from_package: [libxml2-devel, zlib, zstd]

tests:
  - script:
      - test "$(gpuproof --version)" = "gpuproof ${{ version }}"
      - cd "$PREFIX/share/doc/gpuproof/examples"
      - env -i "$PREFIX/bin/gpuproof" --no-cache smooth_fixed.cl reduce.cu
      - gpuproof --no-cache smooth.cl | grep -F '[race]'
  - package_contents:
      files: [lib/cmake/gpuproof/gpuproofConfig.cmake, lib/gpuproof/libgpuproof-layer.so]

about:
  summary: A static verifier for OpenCL C and CUDA kernels
  license: MIT
  license_file: LICENSE
