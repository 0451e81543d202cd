# The toolkits that `./dev bench` runs beside xtrain. PyTorch is the same build as the
# LibTorch in ../environment.yml, so that everyone multiplies matrices with the same library.
name: xtrain-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.13.*
  - pytorch 2.14.1 cpu_mkl*
  - pip
  # For torch.compile
  - gxx 15.*
  # What Sockeye imports; Sockeye itself is in requirements.txt
  - numpy 2.*
  - packaging
  - pyyaml 6.*
  - sacrebleu 2.*
  # What SuPar imports, likewise
  - dill 0.4.*
  - nltk 3.*
  - tqdm 4.*
