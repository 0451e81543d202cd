  # `XTRAIN_CUDA=1 ./dev` adds these lines to the dependencies of environment.yml.
  - cuda-version 13.*
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
