import { callProofs } from '../core/call.js'
import { codedError } from '../core/errors.js'
import type { ProofRequest, Report } from '../core/wire.js'

export interface ProveOptions extends ProofRequest {
  /** The folder, in a git checkout, that the commands run in. Default: the current one. */
  cwd?: string | undefined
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
  const { report } = await callProofs(
    'prove',
    { workspace: cwd, storeDir },
    { proof: request, audience: 'library' },
    { signal },
  )
  return report
}
