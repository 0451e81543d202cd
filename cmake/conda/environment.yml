# What `./dev package` needs.
name: xtrain-package
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
