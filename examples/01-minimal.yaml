# The numbered examples each show one idea, and run in seconds. They learn to read numbers aloud:
# "4 0 2" is "four hundred and two". Models go to examples/models/, logs to examples/logs/.
#
#   xtrain examples/01-minimal.yaml
#   echo 7 1 3 | xtrain predict examples/models/minimal.mod
!Experiment
name: minimal
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/data/train.digits"
  trg_file: "{EXP_DIR}/data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 15
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
