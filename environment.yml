name: before-you-fit
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - jupyterlab>=4.4
  - nbgrader>=0.9.5,<0.10
  - numpy>=2
  - matplotlib-base>=3.9  # matplotlib without Qt, which notebooks do not use
  - pandas>=2.2
  - scikit-learn>=1.6
  - beautifulsoup4
  - filelock
  - jinja2
  - jupytext
  - latex2mathml
  - markdown-it-py
  - mdit-py-plugins
  - nh3
  - openpyxl
  - packaging
  - psutil
  - python-dateutil
  - pyyaml
  - rich
  - typer
  - pip
  - pip:
      - -e .
