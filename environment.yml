# Everything that builds, tests and lints xtrain. `./dev` creates it on first use.
name: xtrain
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Libraries
  - libtorch 2.14.1 cpu_mkl*
  - yaml-cpp 0.8.*
  - libsentencepiece 0.2.1
  - spdlog 1.17.*
  - fmt 12.*
  - cli11 2.*
  - nlohmann_json 3.*
  - icu 78.*
  - pcre2 10.*
  - inja 3.5.*
  - zlib 1.*
  - libzip 1.*
  - libxml2-devel 2.*
  - cpp-httplib 0.43.*
  - indicators 2.*
  - libhwy 1.4.*
  - libcurl 8.*
  - openssl 3.*
  - xxhash 0.8.*
  - highs 1.15.*
  - openmpi 5.0.*
  # Tests and the quick start's data
  - gtest 1.*
  - cmudict 1.1.*
  # Toolchain
  - gxx_linux-64 15.*
  - cmake >=3.28
  - ninja
  - ccache
  - mold
  - pkg-config
  - clang 22.*
  - clang-tools 22.*
  - python 3.12.*
  - ruff 0.16.*
  - mypy 1.20.*
