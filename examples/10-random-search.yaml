# Each experiment draws its own settings, as a function of its name and the seed.
trial-1: &trial !Experiment
  exp_global: !ExpGlobal
    default_layer_dim: !RandomParam {values: [16, 32, 48]}
    dropout: !RandomParam {values: [0, 0.1]}
  model: !DefaultTranslator
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/data/train.words"
    trainer: !AdamTrainer {alpha: 0.02}
    run_for_epochs: 10
  evaluate: !AccuracyEvalTask
    eval_metrics: accuracy
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"
trial-2: *trial
trial-3: *trial
