# Installs the build in BUILD, then builds and runs the examples that use xtrain as a library, against
# the installed tree alone.
set(work ${BUILD}/installed_tree)
set(examples ${work}/prefix/share/xtrain/examples)
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})

# Runs a command, whose output must match `expected`.
function(expect expected)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${expected}")
    message(FATAL_ERROR "${ARGN}\nexited with ${status}, and should print '${expected}':\n${output}")
  endif()
endfunction()

expect("bin/xtrain" ${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
file(READ ${work}/prefix/share/xtrain/docs/extending.md guide)
string(REGEX MATCHALL "`[a-z_]+/[a-z_]+\\.h`" documented "${guide}")
string(REPLACE "`" "" documented "${documented}")
foreach(header IN LISTS documented)
  expect("#pragma once" ${CMAKE_COMMAND} -E cat prefix/include/xtrain/${header})
endforeach()
if(NOT documented OR EXISTS ${work}/prefix/include/xtrain/train/runner.h)
  message(FATAL_ERROR "The documented headers should be installed, and no internal ones")
endif()

foreach(example plugin api predict)
  expect("Generating done" ${CMAKE_COMMAND} -S ${examples}/${example} -B ${example} -G ${GENERATOR}
         -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${work}/prefix -DTorch_DIR=${TORCH_DIR})
  expect("Linking" ${CMAKE_COMMAND} --build ${example})
endforeach()

set(xtrain prefix/bin/xtrain --plugin plugin/libmy_components.so)
expect("max_area: integer" ${xtrain} describe AreaBatcher)
expect("\"FocalLoss\"" ${xtrain} schema)
expect("Gradient spikes: [0-9]+ in.*accuracy: (100|[7-9][0-9])\\..*Length ratio: "
       ${xtrain} ${examples}/plugin/experiment.yaml --threads 1)
expect("Resuming plugin.*Length ratio: "
       plugin/my_xtrain ${examples}/plugin/experiment.yaml --threads 1 --set train.run_for_epochs=16)
expect("853 is eight hundred and fifty three" api/train_numbers ${examples}/data)
expect("^eight hundred and fifty three\nlog-probability: -" predict/predict models/numbers.mod "8 5 3")
file(REMOVE_RECURSE ${work})
