# What the Python tests need: real clients, and a real browser for the server's page.
name: xtrain-python-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.12.*
  - pip
  - pytest 8.*
  - spacy 3.*
  - ipython
  - selenium 4.*
  - firefox
  - geckodriver
  # What Firefox needs of a desktop, with fonts
  - gtk3
  - alsa-lib
  - dbus
  - xorg-libxcomposite
  - xorg-libxcursor
  - xorg-libxdamage
  - xorg-libxi
  - xorg-libxrandr
