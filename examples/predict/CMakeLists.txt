cmake_minimum_required(VERSION 3.25)
project(predict LANGUAGES C CXX)

if(NOT TARGET xtrain::xtrain)
  find_package(xtrain REQUIRED)
endif()

add_executable(predict predict.cpp)
target_link_libraries(predict PRIVATE xtrain::xtrain)
