find_package(GTest REQUIRED)
# GCC takes the files of a folder's unit for headers.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

add_library(test_support STATIC)
xtrain_add_folders(test_support test support)
target_compile_definitions(test_support PUBLIC
  XTRAIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  PRIVATE XTRAIN_PROGRAM="$<TARGET_FILE:xtrain_program>" XTRAIN_MPIEXEC="${MPIEXEC_EXECUTABLE}")
target_link_libraries(test_support
  PUBLIC xtrain_ground GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE ZLIB::ZLIB)

set(seconds_allowed 1200)
if(XTRAIN_SANITIZE)
  set(seconds_allowed 3600)
endif()

# One program for each folder. `./dev test -R nn` runs one; build/bin/nn_test takes --gtest_filter.
function(xtrain_add_tests library)
  foreach(folder IN LISTS ARGN)
    add_executable(${folder}_test)
    xtrain_add_folders(${folder}_test test ${folder})
    target_link_libraries(${folder}_test PRIVATE test_support GTest::gtest_main ${library})
    # Test bodies are long and run once: optimising them would double the time to compile.
    target_compile_options(${folder}_test PRIVATE -O0)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
    set_tests_properties(${folder} PROPERTIES TIMEOUT ${seconds_allowed})
  endforeach()
endfunction()

xtrain_add_tests(xtrain_ground
  base config text formats lexicon hub data metrics preproc reports run_page error_page store
  program arguments recovery gpu)
xtrain_add_tests(xtrain
  nn optim search ranks parts models annotators amr transducer pretrained eval train experiment api fuzz)
target_link_libraries(nn_test PRIVATE hwy::hwy)
target_link_libraries(program_test PRIVATE PkgConfig::zip)

add_library(faults MODULE faults/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(faults PRIVATE -fno-sanitize=all)
target_compile_definitions(recovery_test PRIVATE XTRAIN_FAULTS="$<TARGET_FILE:faults>")
add_dependencies(program_test xtrain_program)
add_dependencies(arguments_test xtrain_program)
add_dependencies(ranks_test xtrain_program)
add_dependencies(recovery_test xtrain_program faults)

add_library(simulated_device MODULE gpu/simulated/backend.cpp)
target_link_libraries(simulated_device PRIVATE torch)
target_compile_options(simulated_device PRIVATE -O0)
target_compile_definitions(gpu_test PRIVATE
  XTRAIN_SIMULATED_DEVICE="$<TARGET_FILE:simulated_device>")
target_link_libraries(gpu_test PRIVATE torch)
add_dependencies(gpu_test xtrain_program simulated_device)

add_library(fuzz_entry OBJECT fuzz/libfuzzer/entry.cpp)
target_link_libraries(fuzz_entry PUBLIC xtrain_ground)
if(XTRAIN_FUZZ)
  add_executable(xtrain-fuzz fuzz/targets.cpp fuzz/published_files.cpp fuzz/tables.cpp)
  target_link_libraries(xtrain-fuzz PRIVATE fuzz_entry test_support xtrain)
  target_link_options(xtrain-fuzz PRIVATE -fsanitize=fuzzer)
endif()

# The examples are built against an installed tree. They are targets here too, for the lint.
add_subdirectory(../examples/plugin plugin EXCLUDE_FROM_ALL)
add_subdirectory(../examples/api api_example EXCLUDE_FROM_ALL)
add_subdirectory(../examples/predict predict EXCLUDE_FROM_ALL)
if(NOT XTRAIN_SANITIZE)
  add_test(NAME installed_tree COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DTORCH_DIR=${Torch_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_tree.cmake)
endif()
