# Train on other data in each epoch. The script runs in the background while the epoch before trains.
!Experiment
name: reload-command
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  reload_command: sh {EXP_DIR}/data/sample.sh {EXP_DIR}/out/sample
  reload_wait: true  # Makes the run repeatable.
  src_file: "{EXP_DIR}/out/sample.digits"
  trg_file: "{EXP_DIR}/out/sample.words"
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 25
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
