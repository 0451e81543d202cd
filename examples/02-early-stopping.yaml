# Train until the dev loss stops falling. Two checkpoints without a new best halve the rate and go
# back to the best weights; the plateau after the second decay ends the run.
!Experiment
name: early-stopping
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/data/train.digits"
  trg_file: "{EXP_DIR}/data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  dev_tasks: !LossEvalTask
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"
  patience: 2
  lr_decay: 0.5
  lr_decay_times: 2
  restart_trainer: true
  run_for_epochs: 40
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
