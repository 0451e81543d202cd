find_package(inja REQUIRED)

# xtrain_add_templates(TARGET PARENT) compiles the *.html, *.svg and *.css files anywhere under
# PARENT into TARGET, so that the program needs no files. A template goes by its file name alone.
function(xtrain_add_templates target parent)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${parent}/*.html ${parent}/*.svg ${parent}/*.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(names "")
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    if(name IN_LIST names)
      message(FATAL_ERROR "Two templates are named ${name}; rename ${file}")
    endif()
    list(APPEND names ${name})
    file(READ ${file} text)
    string(APPEND entries "      {\"${name}\", R\"template(${text})template\"},\n")
  endforeach()

  set(unit ${PROJECT_BINARY_DIR}/units/templates.cpp)
  file(CONFIGURE OUTPUT ${unit} @ONLY CONTENT [[
#include "xtrain/reports/template_files.h"

std::vector<xtrain::TemplateFile> xtrain::template_files() {
  return {
@entries@  };
}
]])
  target_sources(${target} PRIVATE ${unit})
  target_link_libraries(${target} PRIVATE pantor::inja)
endfunction()
