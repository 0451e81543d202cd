# From raw text to full CoNLL-U: a segmenter, then a tagger and a biaffine parser on one BiLSTM.
# By default it fetches UD English EWT (Silveira, Dozat, de Marneffe, Manning and others; CC BY-SA 4.0).
#
#   xtrain recipes/ud/pipeline.yaml [-D TRAIN=file -D DEV=file -D TEST=file] [-D OUT=folder]
!Experiment
name: pipeline
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  dropout: 0.25
  loss_comb_method: token
  precision: bfloat16  # Or int16, where that is the faster.
  placeholders:
    DATA: "{EXP_DIR}/data"
    TRAIN: "{DATA}/en_ewt-ud-train.conllu"
    DEV: "{DATA}/en_ewt-ud-dev.conllu"
    TEST: "{DATA}/en_ewt-ud-test.conllu"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16
      folder: "{DATA}"
      only_for: ["{TRAIN}", "{DEV}", "{TEST}"]
      files:
        en_ewt-ud-train.conllu: 3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b
        en_ewt-ud-dev.conllu: 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6
        en_ewt-ud-test.conllu: e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd
model: !Pipeline
  reader: !ConlluReader {train_files: "{TRAIN}"}
  segmenter: !Segmenter {}
  encoder: !WordEncoder
    embedders:
      - !ColumnEmbedder {emb_dim: 96}
      - !CharacterEmbedder {emb_dim: 64}
      - !NgramEmbedder {emb_dim: 96, max_ngrams: 20000}
    dim: 256
    transducer: !BiLSTMSeqTransducer {layers: 2, hidden_dim: 384}
  steps:
    - !Tagger {columns: [upos, xpos, feats, lemma], hidden_dim: 192}
    - !BiaffineParser {arc_dim: 160, label_dim: 48, distances: true}
  loss_weight: [0.5, 1]
train: !SameBatchMultiTaskTrainingRegimen
  tasks:
    - !SimpleTrainingTask
      name: annotator
      src_file: "{TRAIN}"
      batcher: !TokenBatcher {max_tokens: 1500, sort_by_length: false}
      run_for_epochs: 12
      train_loss_tracker: !TrainLossTracker {report_every: 10000}
      dev_every_epochs: 4
      dev_tasks:
        - !AccuracyEvalTask
          eval_metrics: las,words,sentences
          src_file: "{DEV}"
          inference: !AnnotatingInference {resegment: true}
    - !SimpleTrainingTask
      name: segmenter
      model: !Ref model.segmenter
      src_file: "{TRAIN}"
      batcher: !TokenBatcher {max_tokens: 3000, sort_by_length: false}
  trainer: !MuonTrainer
    alpha: 0.007
    newton_schulz_steps: 4
    weight_decay: 0.03
    schedule: !LinearSchedule {warmup: 0.05}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: las,uas,upos,xpos,feats,lemmas,tokens,words,sentences
    src_file: "{TEST}"
    inference: !AnnotatingInference {resegment: true}
    hyp_file: "{OUT}/{EXP}.test.conllu"
    desc: test, from raw text
