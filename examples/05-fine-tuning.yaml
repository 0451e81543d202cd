# Go on from a saved model, with its weights and vocabulary but with new settings and counters.
a-pretrain: !Experiment
  exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
  model: !DefaultTranslator
    src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
    trg_reader: !Ref model.src_reader
  train: !SimpleTrainingRegimen
    src_file: "{EXP_DIR}/data/train.digits"
    trg_file: "{EXP_DIR}/data/train.words"
    trainer: !AdamTrainer {alpha: 0.02}
    max_num_train_sents: 100
    run_for_epochs: 15
  evaluate: !AccuracyEvalTask
    eval_metrics: accuracy
    src_file: "{EXP_DIR}/data/dev.digits"
    ref_file: "{EXP_DIR}/data/dev.words"

b-fine-tune: !LoadSerialized
  filename: "{EXP_DIR}/models/a-pretrain.mod"
  overwrite:
    - {path: train.max_num_train_sents, val: null}
    - {path: train.trainer.alpha, val: 0.01}
    - {path: exp_global.dropout, val: 0.05}
