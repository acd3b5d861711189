// The row that records a host's model calls, or answers them from a recording.
import type { Context } from '@deepseek-ai/cordis'
import type { ReplaySettings } from '../core/wire.js'
import { probeFile } from '../host/profiles.js'

export type Config = ReplaySettings

export const name = 'dsh-retake/tape'

export async function apply(ctx: Context, config?: Config | null): Promise<void> {
  if (!process.env.DSH_RETAKE_TAPE && (config?.mode ?? 'off') === 'off') return
  const { Run } = await import('./run.js')
  if (!probeFile()) await Run.start(ctx, config ?? {})
}
