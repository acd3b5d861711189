// All that the row does when it is on.
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { keepNoticesWaiting } from '../host/forks.js'
import { LiveSettings, unboxed } from '../host/settings.js'
import { registerCommands } from './commands.js'
import { Config, configMistakes } from './config.js'
import { NOTICE_KIND } from './notice.js'
import { Timelines } from './timelines.js'
import { offerToModel } from './tools.js'
import { installTriggers } from './triggers.js'

export function start(ctx: Context, name: string, rowConfig: Config): void {
  const mistakes = configMistakes(unboxed(rowConfig)).map(mistake => `the row ${name} ${mistake}`)
  for (const mistake of mistakes) warnUser(mistake)
  ctx.provide('retakeRewindMistakes', mistakes)
  const settings = new LiveSettings(ctx, name, Config, rowConfig)
  const current = (): Config => settings.current
  const timelines = new Timelines(ctx, current)
  ctx.effect(() => () => timelines.close())
  // The web tab, the proof tools and the doctor read the live config through this.
  ctx.provide('retakeRewindConfig', current)

  installTriggers(ctx, timelines, current)
  keepNoticesWaiting(ctx, NOTICE_KIND)
  registerCommands({ ctx, settings, timelines })
  offerToModel({ ctx, settings, timelines })
}
