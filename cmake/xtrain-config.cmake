include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(Threads)
find_dependency(Torch)

include(${CMAKE_CURRENT_LIST_DIR}/xtrain-targets.cmake)
# A linker with a sysroot, such as conda's, must be told where our libraries' own libraries are.
set_property(TARGET xtrain::ground APPEND PROPERTY
  INTERFACE_LINK_OPTIONS "LINKER:-rpath-link,${TORCH_INSTALL_PREFIX}/lib")
