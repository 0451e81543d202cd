cmake_minimum_required(VERSION 3.25)
project(train_numbers LANGUAGES C CXX)

if(NOT TARGET xtrain::xtrain)
  find_package(xtrain REQUIRED)
endif()

add_executable(train_numbers train_numbers.cpp)
target_link_libraries(train_numbers PRIVATE xtrain::xtrain)
