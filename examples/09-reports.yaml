# See where the model looks and what it gets wrong, in examples/reports/reports/.
!Experiment
name: reports
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/data/train.digits"
  trg_file: "{EXP_DIR}/data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 6
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
  inference: !AutoRegressiveInference
    reporter:
      - !AttentionReporter {max_num_sents: 10}
      - !ReferenceDiffReporter {}
      - !CompareMtReporter {train_file: "{EXP_DIR}/data/train.words"}
      - !OOVStatisticsReporter {train_trg_file: "{EXP_DIR}/data/train.words"}
