cmake_minimum_required(VERSION 3.25)
project(xtrain VERSION 0.1.0 LANGUAGES C CXX)

option(XTRAIN_TESTS "Build the tests" ON)
option(XTRAIN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(XTRAIN_SANITIZE_THREADS "Build with the thread sanitizer" OFF)
option(XTRAIN_FUZZ "Build xtrain-fuzz, which needs clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/dependencies.cmake)
include(cmake/folders.cmake)
include(cmake/embedding.cmake)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition)
if(XTRAIN_SANITIZE)
  add_compile_definitions(XTRAIN_SANITIZED _GLIBCXX_ASSERTIONS)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(XTRAIN_SANITIZE_THREADS)
  add_compile_definitions(XTRAIN_SANITIZED)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
if(XTRAIN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The lower layers, which know nothing of LibTorch.
add_library(xtrain_ground SHARED)
xtrain_add_folders(xtrain_ground xtrain
  base config text formats lexicon data metrics metrics/graph_matching preproc store reports
  reports/run_page reports/error_page pretrained/hub train/expression)
xtrain_embed_files(xtrain_ground xtrain::template_files xtrain/reports/template_files.h
  xtrain/*.html xtrain/*.svg xtrain/*.css)
target_include_directories(xtrain_ground PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(xtrain_ground PUBLIC cxx_std_20)
target_link_libraries(xtrain_ground
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE hwy::hwy indicators::indicators nlohmann_json::nlohmann_json spdlog::spdlog
          yaml-cpp::yaml-cpp highs::highs CURL::libcurl OpenSSL::Crypto ZLIB::ZLIB
          PkgConfig::icu PkgConfig::pcre2 PkgConfig::sentencepiece PkgConfig::xxhash
          PkgConfig::xml PkgConfig::zip pantor::inja ${CMAKE_DL_LIBS})

add_library(xtrain_mpi MODULE xtrain/ranks/mpi/mpi_ranks.cpp)
target_link_libraries(xtrain_mpi PRIVATE xtrain_ground MPI::MPI_C)
target_compile_definitions(xtrain_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

# Highway includes each kernel file once per instruction set, so these are compiled one by one.
file(GLOB kernels CONFIGURE_DEPENDS xtrain/kernels/*.cpp)
target_sources(xtrain_ground PRIVATE ${kernels})

add_library(xtrain SHARED)
xtrain_add_folders(xtrain xtrain
  nn search optim ranks parts models annotators amr transducer eval pretrained train experiment experiment/jobs
  api starter)
target_compile_definitions(xtrain
  PUBLIC XTRAIN_VERSION="${PROJECT_VERSION}" PRIVATE XTRAIN_MPI_MODULE="libxtrain_mpi.so")
target_link_libraries(xtrain
  PUBLIC xtrain_ground torch nlohmann_json::nlohmann_json
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

# The commands are a library too, so that a user's own main can be the whole program.
add_library(xtrain_commands SHARED)
xtrain_add_folders(xtrain_commands apps xtrain xtrain/server)
xtrain_embed_files(xtrain_commands xtrain::server::page_files apps/xtrain/server/page_files.h
  apps/xtrain/server/page/*)
target_link_libraries(xtrain_commands
  PUBLIC xtrain PRIVATE CLI11::CLI11 OpenSSL::Crypto PkgConfig::icu PkgConfig::xml)
# cpp-httplib is used as a header, without the TLS and compression of its CMake target. By default
# it would refuse forms of over 8 kB, and connections beyond five at once.
target_include_directories(xtrain_commands SYSTEM PRIVATE ${XTRAIN_HTTPLIB_FOLDER})
target_compile_definitions(xtrain_commands PRIVATE
  CPPHTTPLIB_FORM_URL_ENCODED_PAYLOAD_MAX_LENGTH=16777216 CPPHTTPLIB_LISTEN_BACKLOG=1024)
add_dependencies(xtrain_commands xtrain_mpi)

add_executable(xtrain_program apps/main.cpp)
set_target_properties(xtrain_program PROPERTIES OUTPUT_NAME xtrain)
target_link_libraries(xtrain_program PRIVATE xtrain_commands)

add_executable(xtrain_export_batches bench/export_batches.cpp)
set_target_properties(xtrain_export_batches PROPERTIES OUTPUT_NAME xtrain-export-batches)
target_link_libraries(xtrain_export_batches PRIVATE xtrain)

add_executable(xtrain_probe_pretrained bench/probe_pretrained.cpp)
set_target_properties(xtrain_probe_pretrained PROPERTIES OUTPUT_NAME xtrain-probe-pretrained)
target_link_libraries(xtrain_probe_pretrained PRIVATE xtrain)

include(cmake/install.cmake)

if(XTRAIN_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
