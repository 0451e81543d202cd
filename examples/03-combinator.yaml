# Let several dev scores choose the best checkpoint. They form one list: x[0] is the accuracy, x[1]
# the word error rate and x[2] the loss.
!Experiment
name: combinator
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/data/train.digits"
  trg_file: "{EXP_DIR}/data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 15
  dev_tasks:
    - !AccuracyEvalTask
      eval_metrics: accuracy,wer
      src_file: "{EXP_DIR}/data/dev.digits"
      ref_file: "{EXP_DIR}/data/dev.words"
    - !LossEvalTask
      src_file: "{EXP_DIR}/data/dev.digits"
      ref_file: "{EXP_DIR}/data/dev.words"
  dev_combinator: x[0] - x[1] - 0.1 * x[2]
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
