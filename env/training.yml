# Added to the base environment to fine-tune encoders.
channels:
  - conda-forge
dependencies:
  - libtorch=2.14.1=cpu_mkl*
