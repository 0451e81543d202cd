# The annotators that `./dev bench pipeline` runs beside xtrain.
name: xtrain-pipeline-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.13.*
  - pip
  - click 8.*  # spaCy imports it without asking for it.
  - spacy 3.8.*
  - spacy-model-en_core_web_sm 3.8.0
  - regex  # For the scorer of Universal Dependencies.
