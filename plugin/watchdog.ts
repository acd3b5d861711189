// The row that stops an agent from working while another of our rows has failed to load. People would believe that
// they are protected, or recorded. It imports nothing that could fail as the others did.
import type { Context } from '@deepseek-ai/cordis'
import { finishWith } from './host/messages.js'
import { failedRows } from './host/rows.js'

export const name = 'dsh-retake/watchdog'

export interface Config {
  /** The ids of other rows that the agent must not run without. */
  rows?: string[]
}

export function apply(ctx: Context, config?: Config | null): void {
  ctx.on(
    'llm/stream',
    async function* (_request, next) {
      const faults = await failedRows(ctx, config?.rows)
      if (faults.length === 0) return yield* next()
      const message = `dsh-retake stopped this turn, because ${faults.join(', and ')}. Correct or disable the row; "retake doctor" checks it.`
      yield finishWith('error', { code: 'ROW_FAILED', message })
    },
    { global: true, prepend: true },
  )
}
