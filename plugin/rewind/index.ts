// The `checkpoint-rewind` row: checkpoints before each change, `/rewind` and `/checkpoint`.
import type { Context } from '@deepseek-ai/cordis'
import z from '@deepseek-ai/schemastery'
import { live } from '../host/settings.js'
import { Config as Values } from './config.js'

export const name = 'checkpoint-rewind'
export const inject = ['sessions']

export type Config = Values
export const Config = z.object(
  Object.fromEntries(
    Object.entries(Values.dict!).map(([key, field]) => [key, key === 'enabled' ? field : live(field)]),
  ),
) as unknown as z<Config>

export async function apply(ctx: Context, config: Partial<Config> = {}): Promise<void> {
  if (config.enabled === false) return
  const { start } = await import('./start.js')
  start(ctx, name, config as Config)
}
