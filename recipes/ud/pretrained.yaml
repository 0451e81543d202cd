# A tagger, lemmatiser and biaffine parser on XLM-R (Conneau et al., 2020), which it downloads (1.1 GB).
# XLM-R stays frozen, so it reads each training sentence only once; docs/pretrained.md shows how to
# fine-tune it. By default the treebank is UD Afrikaans AfriBooms (Dirix, Augustinus and van Niekerk;
# CC BY-SA 4.0).
#
#   xtrain recipes/ud/pretrained.yaml [-D TRAIN=file -D DEV=file -D TEST=file] [-D SOURCE=model] [-D OUT=folder]
!Experiment
name: pretrained
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  dropout: 0.35
  loss_comb_method: token
  placeholders:
    SOURCE: FacebookAI/xlm-roberta-base
    DATA: "{EXP_DIR}/data"
    TRAIN: "{DATA}/af_afribooms-ud-train.conllu"
    DEV: "{DATA}/af_afribooms-ud-dev.conllu"
    TEST: "{DATA}/af_afribooms-ud-test.conllu"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/r2.18
      folder: "{DATA}"
      only_for: ["{TRAIN}", "{DEV}", "{TEST}"]
      files:
        af_afribooms-ud-train.conllu: 5dfd07a87750b4b535eca5a4b4254352d2d40fbdd3fc1a9d332e62cec0f0c05f
        af_afribooms-ud-dev.conllu: 9be338cd501863631e03c123be2399e32b3d845d91347e5d6aa10c76254fbb49
        af_afribooms-ud-test.conllu: e41f9111795ea733f91a93787e76a3191a088c213375c50f8ec6a9597a94e967
model: !Pipeline
  reader: !ConlluReader {train_files: "{TRAIN}"}
  encoder: !WordEncoder
    embedders:
      - !PretrainedEncoder {source: "{SOURCE}", freeze: true}
      - !ColumnEmbedder {emb_dim: 100}
      - !CharacterEmbedder {emb_dim: 128}
    dim: 996
    transducer: !BiLSTMSeqTransducer {layers: 2, hidden_dim: 400}
  steps:
    - !Tagger {columns: [upos, xpos, feats, lemma]}
    - !BiaffineParser {}
  loss_weight: [0.5, 1]
train: !SimpleTrainingRegimen
  src_file: "{TRAIN}"
  batcher: !TokenBatcher {max_tokens: 600, sort_by_length: false}
  trainer: !AdamTrainer
    alpha: 0.004
    beta_2: 0.95
    weight_decay: 0.03
    decoupled_weight_decay: true
    rescale_grads: 1
    schedule: !LinearSchedule {warmup: 0.05}
  run_for_epochs: 40
  train_loss_tracker: !TrainLossTracker {report_every: 10000}
  dev_every_epochs: 8
  dev_tasks:
    - !AccuracyEvalTask {eval_metrics: "las,uas,upos", src_file: "{DEV}"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: las,uas,upos,xpos,feats,lemmas
    src_file: "{TEST}"
    hyp_file: "{OUT}/{EXP}.test.conllu"
    desc: test
