# Run by `cmake --install`. It installs xtrain's public interface: the headers that docs/extending.md
# names, and those that they include.
set(headers
  program.h api/predictor.h
  base/log.h base/threads.h
  text/folding.h text/line_writer.h text/unicode.h
  data/batcher.h data/output_processors.h data/reader.h data/sentence_reader.h
  data/subword_reader.h data/vocab_readers.h
  preproc/preproc.h metrics/evaluator.h reports/reporter.h nn/runtime.h
  search/constraint.h search/inference.h search/search_strategy.h
  optim/muon.h optim/optimizer.h optim/schedule.h
  parts/attenders.h parts/bridges.h parts/decoder.h parts/embedders.h parts/scorers.h
  parts/transducers.h parts/transforms.h
  models/loss_calculator.h models/model.h models/transformer.h
  annotators/head.h annotators/sentence_encoder.h
  eval/eval_task.h eval/loss_eval_task.h
  train/events.h train/regimen.h train/simple_training_regimen.h
  experiment/plugins.h experiment/run_experiment.h experiment/saved_model.h)

set(done "")
while(headers)
  list(POP_FRONT headers header)
  set(source ${CMAKE_CURRENT_LIST_DIR}/../xtrain/${header})
  cmake_path(GET header PARENT_PATH folder)
  file(INSTALL ${source} DESTINATION ${CMAKE_INSTALL_PREFIX}/include/xtrain/${folder})
  list(APPEND done ${header})

  file(STRINGS ${source} included REGEX "^#include \"xtrain/")
  list(TRANSFORM included REPLACE "^#include \"xtrain/([^\"]+)\".*" "\\1")
  list(APPEND headers ${included})
  list(REMOVE_ITEM headers ${done})
endwhile()
