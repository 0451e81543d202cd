include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(Threads)
find_dependency(Torch)

include(${CMAKE_CURRENT_LIST_DIR}/xtrain-targets.cmake)
