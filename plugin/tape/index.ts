// The row that records a host's model calls, or answers them from a recording.
import type { Context } from '@deepseek-ai/cordis'
import { probeFile } from '../host/profiles.js'

export interface Config {
  /** Default: off, until `retake record` or `retake replay` starts the host. */
  mode?: 'off' | 'record' | 'replay' | 'auto'
  /** The cassette, relative to the folder in which the host starts. */
  file?: string
  /** `loose` tolerates changed tool output and reports each drift. Default: strict. */
  match?: 'strict' | 'loose'
  /** `full` stores each request too, redacted. Default: metadata. */
  requestStorage?: 'metadata' | 'full'
  /** Shows what differs, redacted, if the cassette stores full requests. */
  showDiff?: boolean
  /** Replays prose from which a secret was redacted. A redacted tool argument is never replayed. */
  allowRedactedReplay?: boolean
  /** Regular expressions whose matches are left out of the comparison. */
  ignore?: string[]
  /** Regular expressions whose matches are generated ids, to be re-aimed in the model's replies. */
  ids?: string[]
  /** Regular expressions whose matches are redacted too. */
  redactionPatterns?: string[]
  /** Regular expressions whose matches stay, though they look like secrets. */
  redactionAllow?: string[]
}

export const name = 'dsh-retake/tape'

export async function apply(ctx: Context, config?: Config | null): Promise<void> {
  if (!process.env.DSH_RETAKE_TAPE && (config?.mode ?? 'off') === 'off') return
  const { Run } = await import('./run.js')
  if (!probeFile()) await Run.start(ctx, config ?? {})
}
