# Copy this to .github/workflows/, and replace OWNER/dsh-retake with the repository that you take the action from.
name: Proof

on:
  pull_request:
    # The title, the text and the labels say whether it claims a fix.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]

permissions:
  contents: read

jobs:
  proof:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          # The merge commit and its parents.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - uses: OWNER/dsh-retake@main
        with:
          command: npm test
