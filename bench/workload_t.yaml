# Workload T, which `./dev bench train` times. workload.py gives the other trainers the same settings.
# The placeholders make its larger and longer variants.
!Experiment
name: workload-t
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  default_layer_dim: "{DIM}"
  dropout: 0.1
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/../recipes/multi30k/data"
    OUT: "{EXP_DIR}/out"
    TRAIN: "{DATA}/train"
    VOCAB: 8000
    LAYERS: 3
    DIM: 256
    HEADS: 4
    FF_DIM: 1024
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw
      folder: "{DATA}"
      files:
        train.de.gz: 2c2b73fd2b548fbcde3a875e0a78d6ee94d498bfdee6bd3eae3945779e9ddf72
        train.en.gz: 460a15fbd157e34a7a9957ee388c1ca247fe47af3ef25fb50442af6c274e0fc6
model: !Transformer
  src_reader: !SubwordReader
    vocab_size: "{VOCAB}"
    train_files: ["{DATA}/train.de.gz", "{DATA}/train.en.gz"]
  trg_reader: !Ref model.src_reader
  layers: "{LAYERS}"
  heads: "{HEADS}"
  ff_dim: "{FF_DIM}"
  label_smoothing: 0.1
train: !SimpleTrainingRegimen
  src_file: "{TRAIN}.de.gz"
  trg_file: "{TRAIN}.en.gz"
  batcher: !TokenBatcher {max_tokens: 2048}
  trainer: !AdamTrainer
    alpha: 0.001
    beta_2: 0.98
    rescale_grads: 1
    schedule: !InverseSqrtSchedule {warmup: 400}
  run_for_steps: 35
  train_loss_tracker: !TrainLossTracker {report_every: 1}
