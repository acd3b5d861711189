- insert:
    # The host finds the web tab only through a row named exactly as the package.
    - id: dsh-retake
      name: dsh-retake
    # Stops the agent while one of the rows below has failed to load.
    - id: retake-watchdog
      name: dsh-retake/watchdog
    # Idle until "retake record" or "retake replay" starts the host, or its config names a mode.
    - id: tape
      name: dsh-retake/tape
    - id: checkpoint-rewind
      name: dsh-retake/rewind
      config:
        enabled: true
        provider: auto
        confirmVia: auto
    - id: subagent-cassette
      name: dsh-retake/cassette
      config:
        mode: 'off'
    - id: retake-repro
      name: dsh-retake/repro
