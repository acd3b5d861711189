// How the `checkpoint-rewind` row lends its live config to the web tab, the proof tools and the doctor.
import type { Context } from '@deepseek-ai/cordis'
import type { Config } from './config.js'

const SERVICE = 'retakeRewind'

export interface SharedConfig {
  current(): Config
  /** Settings that load, but cannot be what the user meant. */
  mistakes: string[]
}

export const shareConfig = (ctx: Context, shared: SharedConfig): unknown => ctx.provide(SERVICE, shared)

/** Absent while the row is off. */
export const sharedConfig = (ctx: Context): SharedConfig | undefined => ctx.get(SERVICE) as SharedConfig | undefined
