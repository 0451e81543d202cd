# The tagger workload of `./dev bench finetune`. workload_tagger.py writes its sorted training file,
# and with workload_finetune.py gives the peer the same settings.
!Experiment
name: workload-tagger
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  dropout: 0.1
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/out"
    OUT: "{EXP_DIR}/out"
model: !Tagger
  reader: !ConlluReader {}
  encoder: !PretrainedEncoder
    source: FacebookAI/xlm-roberta-base
    freeze_embeddings: true
    dropout: 0.1
    mixed_layers: 1
    pooling: first
    rate_factor: 1
  columns: upos
  hidden_dim: 256
train: !SimpleTrainingRegimen
  src_file: "{DATA}/sorted.conllu"
  batcher: !InOrderBatcher {batch_size: 16}
  trainer: !AdamTrainer
    alpha: 0.00005
    weight_decay: 0.01
    decoupled_weight_decay: true
    rescale_grads: 1
  run_for_steps: 7
  train_loss_tracker: !TrainLossTracker {report_every: 1}
