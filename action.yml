name: Prove a fix
description: Checks that a pull request which claims to fix a bug has a test that fails without it and passes with it.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The test command, as words. No shell reads it.
    required: true
  setup:
    description: A command that builds the project, run first on each side.
    default: ''
  accept:
    description: Tests whose edit or removal is meant, one on each line.
    default: ''
  expect-failure:
    description: Text that the failure without the fix must contain.
    default: ''
  env:
    description: Names of variables that look like secrets and that the tests need, one on each line.
    default: ''
  working-directory:
    description: The folder in which the commands run.
    default: .
  package:
    description: The npm package or tarball of dsh-retake to use. Empty builds it from this action's own source.
    default: ''
  artifact:
    description: The name under which the evidence is kept.
    default: proof

outputs:
  outcome:
    description: proven, not_a_fix or not_proven.
    value: ${{ steps.check.outputs.outcome }}

runs:
  using: composite
  steps:
    # Inputs reach the scripts as variables, so that none is ever read as shell code.
    - name: Install retake
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        if [ -z "$PACKAGE" ]; then
          (cd "$GITHUB_ACTION_PATH" && npm run build && npm pack --ignore-scripts --pack-destination "$RUNNER_TEMP")
          PACKAGE=$(echo "$RUNNER_TEMP"/dsh-retake-*.tgz)
        elif [ -f "$PACKAGE" ]; then
          PACKAGE=$(realpath "$PACKAGE")
        fi
        npm install --prefix "$RUNNER_TEMP/retake" --ignore-scripts --no-audit --no-fund -- "$PACKAGE"
    - name: Check the pull request
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RETAKE_COMMAND: ${{ inputs.command }}
        RETAKE_SETUP: ${{ inputs.setup }}
        RETAKE_ACCEPT: ${{ inputs.accept }}
        RETAKE_EXPECT: ${{ inputs.expect-failure }}
        RETAKE_ENV: ${{ inputs.env }}
      run: |
        options=(--command="$RETAKE_COMMAND" --setup="$RETAKE_SETUP" --out="$RUNNER_TEMP/proof")
        [ -z "$RETAKE_EXPECT" ] || options+=(--expect-failure="$RETAKE_EXPECT")
        while read -r name; do [ -z "$name" ] || options+=(--accept="$name"); done <<< "$RETAKE_ACCEPT"
        while read -r name; do [ -z "$name" ] || options+=(--env="$name"); done <<< "$RETAKE_ENV"
        "$RUNNER_TEMP/retake/node_modules/.bin/retake" repro check "${options[@]}"
    - name: Keep the evidence
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/proof
        if-no-files-found: ignore
