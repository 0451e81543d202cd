# Downloads the one file that treebanks.py asks for, with -D FILE=name.
!Experiment
name: treebanks
exp_global: !ExpGlobal
  model_file: "{OUT}/{EXP}.mod"
  log_file: "{OUT}/{EXP}.log"
  placeholders:
    DATA: "{EXP_DIR}/out/treebanks"
    OUT: "{EXP_DIR}/out"
    FILE: en_ewt-ud-dev.conllu
preproc: !PreprocRunner
  tasks:
    - !Download
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16
      folder: "{DATA}"
      only_for: ["{DATA}/{FILE}"]
      files:
        en_ewt-ud-dev.conllu: 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6
    - !Download
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/r2.18
      folder: "{DATA}"
      only_for: ["{DATA}/{FILE}"]
      files:
        af_afribooms-ud-train.conllu: 5dfd07a87750b4b535eca5a4b4254352d2d40fbdd3fc1a9d332e62cec0f0c05f
