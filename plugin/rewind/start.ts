// All that the row does when it is on.
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { LiveSettings } from '../host/settings.js'
import { registerCommands } from './commands.js'
import { Config, isConfigKey } from './config.js'
import { Timelines } from './timelines.js'
import { offerToModel } from './tools.js'
import { installTriggers } from './triggers.js'

export function start(ctx: Context, name: string, rowConfig: Config): void {
  const strays = Object.keys(rowConfig).filter(key => !isConfigKey(key))
  if (strays.length > 0) warnUser(`the row ${name} has no config key ${strays.join(' or ')}; check the spelling`)
  const settings = new LiveSettings(ctx, name, Config, rowConfig)
  const current = (): Config => settings.current
  const timelines = new Timelines(ctx, current)
  ctx.effect(() => () => timelines.close())
  // The web tab, the proof tools and the doctor read the live config through this.
  ctx.provide('retakeRewindConfig', current)

  installTriggers(ctx, timelines, current)
  registerCommands({ ctx, settings, timelines })
  offerToModel({ ctx, settings, timelines })
}
