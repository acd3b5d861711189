- insert:
    - id: word-count
      name: dsh-word-count
