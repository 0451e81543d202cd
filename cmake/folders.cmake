# xtrain_add_folders(TARGET PARENT FOLDER...) adds each PARENT/FOLDER as one translation unit. A
# subfolder is a folder of its own.
#
# LibTorch's headers cost more to parse than most of our files cost to compile, so a folder pays
# for them once. The generated unit names its files by relative path, which lets clones share ccache.
function(xtrain_add_folders target parent)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
         ${PROJECT_SOURCE_DIR}/${parent}/${folder}/*.cpp)
    list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"  // NOLINT(bugprone-suspicious-include)\n")
    list(JOIN sources "" includes)
    string(REPLACE "/" "_" name ${parent}/${folder})
    set(unit ${PROJECT_BINARY_DIR}/units/${name}.cpp)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}")
    target_sources(${target} PRIVATE ${unit})
  endforeach()
endfunction()
