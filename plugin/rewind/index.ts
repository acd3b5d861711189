// The `checkpoint-rewind` row: checkpoints before each change, `/rewind` and `/checkpoint`.
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { LiveSettings } from '../host/settings.js'
import { registerCommands } from './commands.js'
import { Config, isConfigKey } from './config.js'
import { Timelines } from './timelines.js'
import { offerToModel } from './tools.js'
import { installTriggers } from './triggers.js'

export { Config }
export const name = 'checkpoint-rewind'
export const inject = ['sessions', 'commands']

export function apply(ctx: Context, rowConfig: Partial<Config> = {}): void {
  const config = Config(rowConfig as Config)
  if (!config.enabled) return
  const strays = Object.keys(config).filter(key => !isConfigKey(key))
  if (strays.length > 0) warnUser(`the row ${name} has no config key ${strays.join(' or ')}; check the spelling`)
  const settings = new LiveSettings(ctx, name, Config, config)
  const current = (): Config => settings.current
  const timelines = new Timelines(ctx, current)
  ctx.effect(() => () => timelines.close())
  // The web tab reads the live config through this.
  ctx.provide('retakeRewindConfig', current)

  installTriggers(ctx, timelines, current)
  registerCommands({ ctx, settings, timelines })
  offerToModel({ ctx, settings, timelines })
}
