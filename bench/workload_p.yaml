# Workload P, which `./dev bench parse` times. supar_peer.py gives SuPar the same settings.
!Experiment
name: workload-p
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  dropout: 0.33
  loss_comb_method: token
  placeholders:
    DATA: "{EXP_DIR}/out/afribooms"
    OUT: "{EXP_DIR}/out"
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/r2.18
      folder: "{DATA}"
      files:
        af_afribooms-ud-train.conllu: 5dfd07a87750b4b535eca5a4b4254352d2d40fbdd3fc1a9d332e62cec0f0c05f
        af_afribooms-ud-test.conllu: e41f9111795ea733f91a93787e76a3191a088c213375c50f8ec6a9597a94e967
model: !BiaffineParser
  reader: !ConlluReader {train_files: "{DATA}/af_afribooms-ud-train.conllu"}
  encoder: !WordEncoder
    embedders:
      - !ColumnEmbedder {emb_dim: 100}
      - !CharacterEmbedder {char_dim: 50, emb_dim: 100}
    dim: 200
    transducer: !BiLSTMSeqTransducer {layers: 3, hidden_dim: 800}
  arc_dim: 500
  label_dim: 100
train: !SimpleTrainingRegimen
  src_file: "{DATA}/af_afribooms-ud-train.conllu"
  batcher: !TokenBatcher {max_tokens: 2000}
  trainer: !AdamTrainer {alpha: 0.002, beta_2: 0.9, eps: 1e-12, rescale_grads: 5}
  run_for_epochs: 1
  train_loss_tracker: !TrainLossTracker {report_every: 1}
