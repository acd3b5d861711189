// All that the row does when it is on.
import type { Context } from '@deepseek-ai/cordis'
import { warnUser } from '../host/exit.js'
import { keepNoticesWaiting } from '../host/forks.js'
import { LiveSettings, unboxed } from '../host/settings.js'
import { registerCommands } from './commands.js'
import { Config, configMistakes } from './config.js'
import { NOTICE_KIND, tellModelOfRestores } from './notice.js'
import { Checkpointers } from './checkpointers.js'
import { shareConfig } from './shared-config.js'
import { offerToModel } from './tools.js'
import { installTriggers } from './triggers.js'
import type { Session } from '@deepseek-ai/dsh-session'
import { Activities } from './activities.js'
import type { Row } from './invocation.js'

export function start(ctx: Context, name: string, rowConfig: Config): void {
  const mistakes = configMistakes(unboxed(rowConfig)).map(mistake => `the row ${name} ${mistake}`)
  for (const mistake of mistakes) warnUser(mistake)
  const settings = new LiveSettings(ctx, name, Config, rowConfig)
  const current = (): Config => settings.current
  const checkpointers = new Checkpointers(ctx, current)
  ctx.effect(() => () => checkpointers.close())
  const row: Row = { ctx, settings, checkpointers, activities: new Activities(), commandNames: {} }
  const foldersOf = async (session: Session): Promise<string[]> =>
    (await checkpointers.visited(session)).map(({ root }) => root)
  shareConfig(ctx, { current, mistakes, activities: row.activities, commandNames: row.commandNames, foldersOf })
  ctx.on('session/disposed', ({ id }) => row.activities.forget(id))

  installTriggers(ctx, checkpointers, current)
  keepNoticesWaiting(ctx, NOTICE_KIND)
  tellModelOfRestores(ctx, checkpointers)
  registerCommands(row)
  offerToModel(row)
}
