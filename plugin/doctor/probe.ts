// The row with which `retake doctor` looks inside a profile. It says what has loaded, and ends the host.
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { engineSettings } from '../checkpoint/settings.js'
import { describeError, hasCode } from '../core/errors.js'
import type { Probed, SandboxState } from '../core/wire.js'
import { probeFile } from '../host/profiles.js'
import { allRowIds, misplacedKeys, ownRows, rowsSettled } from '../host/rows.js'
import { sessionConfiner } from '../host/sandbox.js'
import { sharedConfig } from '../rewind/shared-config.js'

export const name = 'dsh-retake/doctor'

export function apply(ctx: Context): void {
  void rowsSettled(ctx).then(async hasBooted => {
    if (!hasBooted) return
    const config = sharedConfig(ctx)?.current()
    const checkpoints = config && { snapshotDir: config.snapshotDir, settings: engineSettings(config) }
    // A host with no app soon takes its services down, so these are read before any wait.
    const mistakes = [...(sharedConfig(ctx)?.mistakes ?? []), ...misplacedKeys(ctx)]
    const ids = allRowIds(ctx)
    const [rows, sandbox] = await Promise.all([ownRows(ctx), sandboxState(ctx)])
    writeFileSync(probeFile()!, JSON.stringify({ rows, ids, mistakes, checkpoints, sandbox } satisfies Probed))
    process.exit(0)
  })
}

async function sandboxState(ctx: Context): Promise<SandboxState> {
  try {
    return { state: (await sessionConfiner(ctx, undefined)) ? 'confines' : 'unconfined' }
  } catch (error) {
    if (hasCode(error, 'SANDBOX_READ_ONLY')) return { state: 'read-only' }
    return { state: 'unavailable', cause: describeError((error as Error).cause ?? error) }
  }
}
