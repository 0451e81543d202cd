# Train two models of different kinds, then decode with both. Anchors copy, and << merges.
a-lstm: &first !Experiment
  exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
  model: !DefaultTranslator
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
  train: &training !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/data/train.words"
    trainer: !AdamTrainer {alpha: 0.02}
    run_for_epochs: 8
  evaluate: &test !AccuracyEvalTask
    eval_metrics: accuracy
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"

b-transformer: !Experiment
  <<: *first
  model: !Transformer
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
    layers: 1
    heads: 2
  train: !SimpleTrainingRegimen
    <<: *training
    trainer: !MuonTrainer {alpha: 0.01}

c-ensemble: !Experiment
  model: !EnsembleTranslator
    models:
      - !LoadSerialized {filename: "{EXP_DIR}/models/a-lstm.mod", path: model}
      - !LoadSerialized {filename: "{EXP_DIR}/models/b-transformer.mod", path: model}
  evaluate: *test
