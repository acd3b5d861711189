name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    # Later images keep bubblewrap from making the namespaces that it needs.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install DSH and its sandbox
        run: sudo apt-get update && sudo apt-get install -y bubblewrap && pipx install deepseek-harness-runtime-bin==0.2.1rc2
      - name: Install the dependencies
        run: npm install
      - name: Replay the agent, with no key
        run: npm test
