# Added to the base environment to make the packages and to check them.
channels:
  - conda-forge
dependencies:
  - bubblewrap=0.11
  - git=2
  - patchelf=0.19
  - rattler-build=0.63
