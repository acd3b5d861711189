export type Verdict = 'proven' | 'reproduced' | 'not_reproduced' | 'not_fixed' | 'regressed' | 'flaky' | 'inconclusive'

export type Reason =
  | 'no_tests'
  | 'load_error'
  | 'missing_symbol'
  | 'wrong_failure'
  | 'target_skipped'
  | 'test_changed'
  | 'wrong_tree'
  | 'tree_modified'
  | 'no_report'
  | 'timed_out'
  | 'crashed'
  | 'spawn_failed'
  | 'sandbox_denied'
  | 'cancelled'

/** `null` where the test was not seen. */
export type Status = 'passed' | 'failed' | 'skipped' | 'error' | 'flaky' | null

export interface Execution {
  side: 'before' | 'after'
  kind: 'setup' | 'test' | 'regression'
  /** With the tests and settings that the test patch rewrote put back. */
  originalTests: boolean
  exitCode: number | null
  signal: number | null
  timedOut: boolean
  durationMs: number
  /** Relative to `runDir`. */
  log: string
}

/** The content of `report.json`. Its text is redacted. */
export interface Report {
  version: 1
  runId: string
  /** The folder that holds `report.md`, the patches and the logs. */
  runDir: string
  verdict: Verdict
  /** Present when the verdict is `inconclusive`. */
  reason?: Reason
  detail: string
  nextStep: string
  evidence: 'tests' | 'exit_code'
  runners: string[]
  flipped: string[]
  failingOnBoth: string[]
  /** How many tests passed without the fix and were run with it. */
  regressionCovered: number
  tests: { name: string; before: Status; after: Status; target: boolean }[]
  excerpt: string
  testFiles: string[]
  fixFiles: string[]
  warnings: string[]
  command: string[]
  setupCommand: string[]
  regressionCommand: string[]
  expectFailure: string | null
  /** Relative to the top of the checkout. */
  cwd: string
  /** The names of the variables that were given. */
  env: string[]
  network: boolean
  repeat: number
  sandbox: 'full' | 'partial' | null
  /** Dependencies and included paths taken from the checkout. */
  supplied: string[]
  baseCommit: string
  /** Git tree ids. Each patch leads from one to the next. */
  trees: { base: string; baseline: string; before: string; after: string }
  hashes: Record<'baseline.patch' | 'test.patch' | 'fix.patch' | 'command', string>
  executions: Execution[]
  /** Marks written in the logs, by rule. */
  redactions: Record<string, number>
  versions: Record<string, string>
  startedAt: string
  finishedAt: string
}
