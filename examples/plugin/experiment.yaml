# Uses the four components of components.cpp.
!Experiment
name: plugin
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/../data/vocab"}}
  trg_reader: !Ref model.src_reader
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/../data/train.digits"
  trg_file: "{EXP_DIR}/../data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  batcher: !AreaBatcher {max_area: 600}
  loss_calculator: !FocalLoss {gamma: 0.5}
  attachments: !SpikeCounter {factor: 1.5}
  run_for_epochs: 15
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy,length_ratio
  src_file: "{EXP_DIR}/../data/dev.digits"
  ref_file: "{EXP_DIR}/../data/dev.words"
