# `./dev package` builds it. The libraries' versions are those of environment.yml.
package:
  name: xtrain
  version: ${{ env.get("XTRAIN_VERSION") }}

source:
  path: ../..

build:
  script:
    - cmake --preset release -G Ninja -B build-package $CMAKE_ARGS -DXTRAIN_TESTS=OFF
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
    - cmake --build build-package --parallel "$CPU_COUNT"
    - cmake --install build-package --strip
    - mkdir -p "$SP_DIR"
    - cp -r python/xtrain "$SP_DIR/"

requirements:
  build:
    - gxx_linux-64 15.*
    - cmake >=3.28
    - ninja
    - pkg-config
  host:
    - libtorch ==2.14.1 cpu_mkl*
    - yaml-cpp 0.8.*
    - libsentencepiece ==0.2.1
    - spdlog 1.17.*
    - fmt 12.*
    - cli11 2.*
    - nlohmann_json 3.*
    - icu 78.*
    - pcre2 10.*
    - zlib 1.*
    - libzip 1.*
    - libxml2-devel 2.*
    - cpp-httplib 0.43.*
    - indicators 2.*
    - inja 3.5.*
    - libhwy 1.4.*
    - libcurl 8.*
    - openssl 3.*
    - xxhash 0.8.*
    - libzip 1.*
    - highs 1.15.*
    - openmpi 5.0.*
    - cmudict 1.1.*
    - python 3.12.*
  run:
    - python 3.12.*
    - libtorch ==2.14.1 cpu_mkl*
    - libsentencepiece ==0.2.1
    - nlohmann_json 3.*  # The installed headers include it.
  ignore_run_exports:
    from_package: [cmudict, cpp-httplib]

tests:
  - script:
      - cp -r "$PREFIX/share/xtrain/examples" .
      - xtrain examples/01-minimal.yaml
      - echo 7 1 3 | xtrain predict examples/models/minimal.mod
      - python -m xtrain --version

about:
  summary: Trains translators, taggers and parsers from one YAML file
  license: Apache-2.0
  license_file: LICENSE
