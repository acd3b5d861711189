// When checkpoints are taken.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-tools'
import { native } from '../core/native.js'
import { beforeFileWrite } from '../host/file-writes.js'
import { eventsOf } from '../host/sessions.js'
import { READ_ONLY_TOOLS } from '../host/vocabulary.js'
import { ANY_TOOL, type Config } from './config.js'
import { summarizeCall } from './excerpts.js'
import type { Timelines } from './timelines.js'

/** The host's tools, and ours, that write nothing in a workspace. Any other tool may. */
const isReadOnly = (tool: string): boolean => READ_ONLY_TOOLS.has(tool) || native.isOwnTool(tool)

export function installTriggers(ctx: Context, timelines: Timelines, config: () => Config): void {
  ctx.on('session/created', session => {
    // A fork or a subagent finds the store warm, and starts with no checkpoints.
    const isNew = !session.header.parentSession && !eventsOf(session).some(({ type }) => type === 'turn/start')
    if (isNew) timelines.of(session)?.home.opened()
  })

  ctx.on('session/disposed', session => timelines.release(session))

  ctx.on('session/event', (session, event) => {
    if (event.type !== 'step/start' && event.type !== 'step/end' && event.type !== 'turn/end') return
    const folders = timelines.of(session)
    if (event.type === 'step/end') {
      for (const timeline of folders?.open ?? []) timeline.stepEnded(session, event.seq)
    } else if (folders?.home.session !== session) {
      return
    } else if (event.type === 'step/start') {
      folders.home.stepStarted()
      void timelines.writable(session).then(([current]) => current === folders.home || current?.stepStarted())
    } else {
      for (const timeline of folders.open) timeline.turnEnded()
    }
  })

  // The user may edit files, and a headless host exits, as soon as the turn has ended.
  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    for (const timeline of timelines.of(agent.session)?.open ?? []) await timeline.idle(signal)
  })

  // `tools/execute` comes after any approval, so the checkpoint also holds what changed while the user was deciding.
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      const { name, agent, signal } = exec
      const { mutationTools } = config()
      const isListed = mutationTools.includes(name)
      if (!agent || (!isListed && isReadOnly(name))) return next()
      const caller = agent.session
      const [call, isNested] = [summarizeCall(exec), exec.parent !== undefined]
      let run = next
      for (const timeline of await timelines.writable(caller, exec.arguments)) {
        if (isListed || mutationTools.includes(ANY_TOOL)) timeline.beforeMutation({ caller, triggerTool: name, signal })
        await timeline.idle(signal)
        const inner = run
        run = () => timeline.during(caller, call, isNested, inner)
      }
      return run()
    },
    { prepend: true },
  )

  beforeFileWrite(ctx, async (triggerTool, path, { agent, signal }) => {
    const timeline = timelines.of(agent?.session)?.around(path)
    if (!agent || !timeline) return
    timeline.beforeMutation({ caller: agent.session, triggerTool, path, signal })
    await timeline.idle(signal)
  })
}
