# Learn from text that has no translation: a model for the other direction makes up its sources.
# The training set's own target side stands in here for a larger file of such text.
a-backward: !Experiment
  exp_global: &globals !ExpGlobal {default_layer_dim: 32, dropout: 0, loss_comb_method: token}
  model: &model !Transformer
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
    layers: 1
    heads: 2
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.words"
    trg_file: "{EXP_DIR}/data/train.digits"
    trainer: &trainer !MuonTrainer {alpha: 0.01, schedule: !LinearSchedule {}}
    run_for_steps: 300
  evaluate: !DecodingEvalTask
    src_file: "{EXP_DIR}/data/train.words"
    hyp_file: "{EXP_DIR}/models/back-translated.digits"
    inference: !AutoRegressiveInference
      search_strategy: !SamplingSearch {sample_size: 1, top_p: 0.9}

b-forward: !Experiment
  exp_global: *globals
  model: *model
  train: !SimpleTrainingRegimen
    corpora:
      - !Corpus {src_file: "{EXP_DIR}/data/train.digits", trg_file: "{EXP_DIR}/data/train.words"}
      - !Corpus
        src_file: "{EXP_DIR}/models/back-translated.digits"
        trg_file: "{EXP_DIR}/data/train.words"
        is_made_up: true
    trainer: *trainer
    run_for_steps: 300
  evaluate: !AccuracyEvalTask
    eval_metrics: accuracy
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"
