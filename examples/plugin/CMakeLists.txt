cmake_minimum_required(VERSION 3.25)
project(my_components LANGUAGES C CXX)

if(NOT TARGET xtrain::xtrain)
  find_package(xtrain REQUIRED)
endif()

add_library(components OBJECT components.cpp)
set_target_properties(components PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(components PUBLIC xtrain::xtrain)

# xtrain --plugin libmy_components.so experiment.yaml
add_library(my_components MODULE)
target_link_libraries(my_components PRIVATE components)

# my_xtrain experiment.yaml
add_executable(my_xtrain main.cpp)
target_link_libraries(my_xtrain PRIVATE components xtrain::commands)
