# German to English on Multi30k (Elliott, Frank, Sima'an and Specia, 2016), a good model in minutes.
# The corpus is for non-commercial research and education.
#
#   xtrain recipes/multi30k/quick.yaml [-D DATA=folder] [-D OUT=folder]
!Experiment
name: multi30k-quick
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  default_layer_dim: 192
  dropout: 0  # Three epochs do not overfit. For more of them, take 0.1.
  loss_comb_method: token
  precision: bfloat16  # Or int16, where that is the faster.
  placeholders:
    DATA: "{EXP_DIR}/data"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw
      folder: "{DATA}"
      files:
        train.de.gz: 2c2b73fd2b548fbcde3a875e0a78d6ee94d498bfdee6bd3eae3945779e9ddf72
        train.en.gz: 460a15fbd157e34a7a9957ee388c1ca247fe47af3ef25fb50442af6c274e0fc6
        val.de.gz: 660e09eb7e1da2f856ea13ee5ad3cf6d36b3d5b0b733c857e94c5747a3dfc660
        val.en.gz: 1f2a23d992769b5b3d209b0a10dd0b77c08cceb1f20dfb97ed0aafa49d107227
        test_2016_flickr.de.gz: 4be6b5b3236b79c25475c6bb829800a7ce559e9ba7a1f6c2394fe4d40be46d16
        test_2016_flickr.en.gz: 399a4382932c1aadd3ceb9bef1008d388a64c76d4ae4e9d4728c6f4301cac182
model: !Transformer
  src_reader: !SubwordReader {vocab_size: 5000, train_files: "{DATA}/train.de.gz"}
  trg_reader: !SubwordReader {vocab_size: 3000, train_files: "{DATA}/train.en.gz"}
  encoder_layers: 3
  decoder_layers: 2
  heads: 3
  ff_dim: 384
  activation: swiglu
  positions: rotary
  label_smoothing: 0.1
train: !SimpleTrainingRegimen
  src_file: "{DATA}/train.de.gz"
  trg_file: "{DATA}/train.en.gz"
  batcher: !TokenBatcher {max_tokens: 1536, sort_by_length: false}
  trainer: !MuonTrainer
    alpha: 0.006
    adam_scale: 3
    newton_schulz_steps: 4
    schedule: !LinearSchedule {warmup: 0.1}
  run_for_epochs: 3
  dev_every_epochs: 3
  dev_tasks:
    - !AccuracyEvalTask
      eval_metrics: sacrebleu
      src_file: "{DATA}/val.de.gz"
      ref_file: "{DATA}/val.en.gz"
evaluate:
  - !AccuracyEvalTask
    eval_metrics: sacrebleu,chrf
    src_file: "{DATA}/test_2016_flickr.de.gz"
    ref_file: "{DATA}/test_2016_flickr.en.gz"
    hyp_file: "{OUT}/{EXP}.test_2016_flickr.hyp"
    desc: test_2016_flickr
