# Added to the base environment to build the Python package.
channels:
  - conda-forge
dependencies:
  - nanobind=2.12
  - scikit-build-core=1.1
