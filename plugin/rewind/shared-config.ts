// What the `checkpoint-rewind` row lends to the browser's service, the proof tools and the doctor.
import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import type { Activities } from './activities.js'
import type { Config } from './config.js'

const SERVICE = 'retakeRewind'

export interface SharedConfig {
  current(): Config
  /** Settings that load, but cannot be what the user meant. */
  mistakes: string[]
  activities: Activities
  /** The name under which each command is registered, which is another if a plugin has taken its own. */
  commandNames: Record<string, string>
  /** The folders that the session has worked in, the current one first. */
  foldersOf(session: Session): Promise<string[]>
}

export const shareConfig = (ctx: Context, shared: SharedConfig): unknown => ctx.provide(SERVICE, shared)

/** Absent while the row is off. */
export const sharedConfig = (ctx: Context): SharedConfig | undefined => ctx.get(SERVICE) as SharedConfig | undefined
