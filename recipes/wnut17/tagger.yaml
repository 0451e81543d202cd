# Named entities with a BiLSTM and a CRF, for any file with a word and its BIO label on each line.
# By default it fetches WNUT 2017 (Derczynski, Nichols, van Erp and Limsopatham; CC BY 4.0).
#
#   xtrain recipes/wnut17/tagger.yaml [-D DATA=folder] [-D OUT=folder]
#   xtrain recipes/wnut17/tagger.yaml -D TRAIN=file -D DEV=file -D TEST=file
!Experiment
name: wnut17
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  dropout: 0.4
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/data"
    TRAIN: "{DATA}/wnut17train.conll"
    DEV: "{DATA}/emerging.dev.conll"
    TEST: "{DATA}/emerging.test.annotated"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603
      folder: "{DATA}"
      only_for: ["{TRAIN}", "{DEV}", "{TEST}"]
      files:
        wnut17train.conll: 731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5
        emerging.dev.conll: e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8
        emerging.test.annotated: 2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0
model: !Tagger
  reader: !ColumnReader {train_files: "{TRAIN}", columns: [form, entity]}
  encoder: !WordEncoder
    embedders:
      - !ColumnEmbedder {emb_dim: 64, min_count: 10, word_dropout: 0.25}
      - !CharacterEmbedder {emb_dim: 96}
    dim: 160
    transducer: !BiLSTMSeqTransducer {layers: 1, hidden_dim: 256}
  columns: entity
  crf: entity
  hidden_dim: 128
train: !SimpleTrainingRegimen
  src_file: "{TRAIN}"
  batcher: !TokenBatcher {max_tokens: 1000, sort_by_length: false}
  trainer: !AdamTrainer
    alpha: 0.006
    beta_2: 0.95
    weight_decay: 0.03
    decoupled_weight_decay: true
    rescale_grads: 1
    schedule: !LinearSchedule {warmup: 0.05}
  run_for_epochs: 60
  train_loss_tracker: !TrainLossTracker {report_every: 10000}
  dev_tasks:
    - !AccuracyEvalTask {eval_metrics: span_f1, src_file: "{DEV}"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: span_f1
    src_file: "{TEST}"
    hyp_file: "{OUT}/{EXP}.test.conll"
    desc: test
