# Added to the base environment to test pages in a real browser.
channels:
  - conda-forge
dependencies:
  - alsa-lib=1.2
  - curl=8.23
  - dbus=1
  - firefox=157
  - geckodriver=0.37
  - gtk3=3.24
