# For conda, mamba or micromamba. In the folder that holds this file:
#   conda env create -f environment.yml
#   conda activate tensorlab
#   tensorlab start my-course
name: tensorlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - numpy>=2.1.3
  - ml_dtypes>=0.5,<0.7
  - scipy>=1.14
  - threadpoolctl>=3.5
  - packaging>=23
  - einops>=0.8,<0.9
  - jupyterlab>=4.2
  - ipywidgets>=7.7.1
  - matplotlib-base>=3.9
  - pillow>=10
  - nbformat>=5.10
  - nbval>=0.11
  - typer>=0.16
  - rich>=13
  - jinja2>=3.1
  - filelock>=3.15
  - psutil>=5.9
  - markupsafe>=2.1
  - pyyaml>=6
  - ipython>=7.34
  - charset-normalizer>=3.4
  - pip
  - pip:
      - -e .
      # CuPy is listed here because only pip can leave it out on macOS, which has no CUDA.
      # The CUDA 12 build runs on newer drivers too.
      - cupy-cuda12x[ctk]>=14.2,<15; sys_platform != "darwin"
