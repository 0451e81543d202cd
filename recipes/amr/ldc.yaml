# AMR parsing from scratch on release 2.0 or 3.0 of the Linguistic Data Consortium (LDC2017T10,
# LDC2020T02), which you must own. DATA is the release's folder, with data/amrs/split/ in it.
# The settings are a starting point: they have not been run on that data.
#
#   xtrain recipes/amr/ldc.yaml -D DATA=folder [-D OUT=folder]
!Experiment
name: ldc
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  default_layer_dim: 512
  dropout: 0.25
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/data"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !JoinFiles
      folder: "{DATA}/data/amrs/split/training"
      ending: .txt
      blank_line_between: true
      out_file: "{OUT}/train.amr"
    - !JoinFiles
      folder: "{DATA}/data/amrs/split/dev"
      ending: .txt
      blank_line_between: true
      out_file: "{OUT}/dev.amr"
    - !JoinFiles
      folder: "{DATA}/data/amrs/split/test"
      ending: .txt
      blank_line_between: true
      out_file: "{OUT}/test.amr"
model: !AmrParser
  src_reader: !AmrSentenceReader {min_count: 3}
  trg_reader: !AmrReader {min_count: 5, remove_wiki: true, shuffle_sibling_steps: 0.5}
  translator: !DefaultTranslator
    src_embedder: !SimpleWordEmbedder {emb_dim: 256, word_dropout: 0.1}
    encoder: !BiLSTMSeqTransducer {layers: 2}
    attender: !MlpAttender {hidden_dim: 256}
    decoder: !AutoRegressiveDecoder
      embedder: !SimpleWordEmbedder {emb_dim: 256}
train: !SimpleTrainingRegimen
  src_file: "{OUT}/train.amr"
  batcher: !TokenBatcher {max_tokens: 2000}
  update_every: 2
  trainer: !AdamTrainer
    alpha: 0.002
    beta_2: 0.98
    weight_decay: 0.03
    decoupled_weight_decay: true
    rescale_grads: 1
    schedule: !LinearSchedule {warmup: 0.02}
  run_for_epochs: 30
  train_loss_tracker: !TrainLossTracker {report_every: 10000}
  dev_every_epochs: 2
  dev_tasks:
    - !AccuracyEvalTask
      eval_metrics: !SmatchEvaluator {fast: true, remove_wiki: true}
      src_file: "{OUT}/dev.amr"
evaluate:
  - !AccuracyEvalTask
    eval_metrics: !SmatchEvaluator {remove_wiki: true}
    src_file: "{OUT}/test.amr"
    hyp_file: "{OUT}/{EXP}.test.amr"
    desc: test, without :wiki
