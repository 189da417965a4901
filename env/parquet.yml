# Added to the base environment to write Parquet.
channels:
  - conda-forge
dependencies:
  - libparquet=25.0
