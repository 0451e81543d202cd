# xtrain_embed_files(TARGET FUNCTION HEADER GLOB...) compiles the files that match into TARGET, so
# that the program needs no files. FUNCTION, which HEADER declares, lists them by file name alone.
function(xtrain_embed_files target function header)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(names "")
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    if(name IN_LIST names)
      message(FATAL_ERROR "Two embedded files are named ${name}; rename ${file}")
    endif()
    list(APPEND names ${name})
    file(READ ${file} text)
    string(APPEND entries "      {\"${name}\", R\"template(${text})template\"},\n")
  endforeach()

  cmake_path(GET header STEM stem)
  set(unit ${PROJECT_BINARY_DIR}/units/${stem}.cpp)
  file(CONFIGURE OUTPUT ${unit} @ONLY CONTENT [[
#include "@header@"

std::vector<xtrain::TemplateFile> @function@() {
  return {
@entries@  };
}
]])
  target_sources(${target} PRIVATE ${unit})
endfunction()
