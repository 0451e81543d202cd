# A !Ref is the same object, weights included. Here one table embeds both sides and is the output layer.
!Experiment
name: sharing
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0}
model: !DefaultTranslator
  src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/data/vocab"}}
  trg_reader: !Ref model.src_reader
  src_embedder: !DenseWordEmbedder {_xnmt_id: table}
  decoder: !AutoRegressiveDecoder
    embedder: !Ref model.src_embedder  # By path...
    scorer: !Softmax
      output_projector: !Ref {name: table}  # ...or by name.
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/data/train.digits"
  trg_file: "{EXP_DIR}/data/train.words"
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 15
evaluate: !AccuracyEvalTask
  eval_metrics: accuracy
  src_file: "{EXP_DIR}/data/dev.digits"
  ref_file: "{EXP_DIR}/data/dev.words"
