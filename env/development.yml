# Added to the base environment for tests, linters and benchmarks.
channels:
  - conda-forge
dependencies:
  - clang-22=22.1
  - clang-tools=22.1
  - cpp-httplib=0.43
  - git=2
  - gtest=1.17
  - rapidcheck=2023.4.13
  - shellcheck=0.11
