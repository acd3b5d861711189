- insert:
    # The host finds the web tab only through a row named exactly as the package.
    - id: dsh-retake
      name: dsh-retake
