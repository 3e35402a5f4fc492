# The toolchain and libraries that ./dev installs. Each entry is NAME=VERSION.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Libraries
  - clangdev=22.1.0
  - llvmdev=22.1.0
  - libz3=5.1.0
  - libboost-headers=1.91.0
  - nlohmann_json=3.12.0
  - cli11=2.7.2
  - cereal=1.3.2
  - tomlplusplus=3.3.0
  - opencl-headers=2025.06.13
  - cccl=3.0.1
  - catch2=3.16.0
  # Named by LLVM's CMake package
  - libxml2-devel=2.15.4
  - zlib=1.3.2
  - zstd=1.5.7
  # Building
  - clangxx=22.1.0
  - gxx=16.2.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # Clients that the tests drive
  - nvim=0.12.2
  - pre-commit=4.7.0
  - jsonschema=4.26.0
  # Linting and benchmarks
  - clang-tools=22.1.0
  - python=3.11
  - ruff=0.16.9
  - mypy=2.3.0
  - shellcheck=0.11.0
