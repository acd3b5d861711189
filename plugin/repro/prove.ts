import { cancellable } from '../core/cancel.js'
import { codedError } from '../core/errors.js'
import { native } from '../core/native.js'
import type { Report } from './report.js'

export type { Report }

export interface ProveOptions {
  /** The folder, in a git checkout, that the commands run in. Default: the current one. */
  cwd?: string | undefined
  /** The test command, as an argv. It may be left out with `runId`. */
  command?: readonly string[] | undefined
  /** The state without the fix: a commit, or `checkpoint:ID`. Default: `HEAD`. */
  base?: string | undefined
  /** `reproduce`: there is no fix yet. The checkout must fail, and its test and command are frozen. */
  stage?: 'reproduce' | 'prove' | undefined
  /** Finishes a reproduced run: every edit since is the fix. */
  runId?: string | undefined
  /** Changed files or folders that are part of the test, besides those inferred. */
  testPaths?: readonly string[] | undefined
  /** Text that the failure must contain. Required for a runner that reports no tests. */
  expectFailure?: string | undefined
  /** A wider suite that must not get worse. */
  regressionCommand?: readonly string[] | undefined
  /** Runs first on each side, to build. */
  setupCommand?: readonly string[] | undefined
  /** Added to the commands' environment. The values are redacted and never stored. */
  env?: Readonly<Record<string, string>> | undefined
  /** Ignored files or folders that both sides need. */
  include?: readonly string[] | undefined
  /** Runs on each side. Default: 2. */
  repeat?: number | undefined
  /** The limit for each command. Default: ten minutes. */
  timeoutMs?: number | undefined
  /** Lets package managers go online, and says so in the report. */
  network?: boolean | undefined
  /** Where runs are kept. Default: `$DSH_HOME/dsh-retake-repro`. */
  storeDir?: string | undefined
  /** Once commands are running, an abort gives the reason `cancelled`. Before that it rejects with `CANCELLED`. */
  signal?: AbortSignal | undefined
}

/** Runs a test without and with the checkout's fix, in worktrees of its own, and stores the evidence. */
export async function prove(options: ProveOptions): Promise<Report> {
  if (typeof options !== 'object' || options === null)
    throw codedError('INVALID_ARGUMENT', 'prove takes an object with cwd and command')
  const { cwd = process.cwd(), storeDir, signal, ...request } = options
  const place = JSON.stringify({ workspace: cwd, storeDir })
  const answer = await cancellable(signal, canceller => native.prove(place, JSON.stringify(request), canceller))
  return (JSON.parse(answer) as { report: Report }).report
}
