// All that the row does when it is on.
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { keepNoticesWaiting } from '../host/forks.js'
import { LiveSettings, unboxed } from '../host/settings.js'
import { registerCommands } from './commands.js'
import { Config, configMistakes } from './config.js'
import { NOTICE_KIND } from './notice.js'
import { Checkpointers } from './checkpointers.js'
import { shareConfig } from './shared-config.js'
import { offerToModel } from './tools.js'
import { installTriggers } from './triggers.js'

export function start(ctx: Context, name: string, rowConfig: Config): void {
  const mistakes = configMistakes(unboxed(rowConfig)).map(mistake => `the row ${name} ${mistake}`)
  for (const mistake of mistakes) warnUser(mistake)
  const settings = new LiveSettings(ctx, name, Config, rowConfig)
  const current = (): Config => settings.current
  const checkpointers = new Checkpointers(ctx, current)
  ctx.effect(() => () => checkpointers.close())
  shareConfig(ctx, { current, mistakes })
  installTriggers(ctx, checkpointers, current)
  keepNoticesWaiting(ctx, NOTICE_KIND)
  registerCommands({ ctx, settings, checkpointers })
  offerToModel({ ctx, settings, checkpointers })
}
