# The NLLB workload of `./dev bench finetune`. workload_finetune.py gives the peer the same settings.
!Experiment
name: workload-nllb
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  loss_comb_method: token
  precision: bfloat16
  placeholders:
    DATA: "{EXP_DIR}/../recipes/multi30k/data"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw
      folder: "{DATA}"
      files:
        train.de.gz: 2c2b73fd2b548fbcde3a875e0a78d6ee94d498bfdee6bd3eae3945779e9ddf72
        train.en.gz: 460a15fbd157e34a7a9957ee388c1ca247fe47af3ef25fb50442af6c274e0fc6
model: !PretrainedSeq2Seq
  source: "{OUT}/nllb"  # Made by stand_ins.py
  src_lang: eng_Latn
  trg_lang: deu_Latn
  lora_rank: 16
  frozen_precision: bfloat16
train: !SimpleTrainingRegimen
  src_file: "{DATA}/train.en.gz"
  trg_file: "{DATA}/train.de.gz"
  batcher: !TokenBatcher {max_tokens: 1024}
  trainer: !AdamTrainer
    alpha: 0.00005
    weight_decay: 0.01
    decoupled_weight_decay: true
    rescale_grads: 1
  run_for_steps: 7
  train_loss_tracker: !TrainLossTracker {report_every: 1}
