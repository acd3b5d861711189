// When checkpoints are taken.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-tools'
import { native } from '../core/native.js'
import { beforeFileWrite } from '../host/file-writes.js'
import { eventsOf } from '../host/sessions.js'
import { READ_ONLY_TOOLS } from '../host/vocabulary.js'
import { ANY_TOOL, type Config } from './config.js'
import { excerpt, gistOf } from './excerpts.js'
import type { Checkpointers } from './checkpointers.js'

/** The host's tools, and ours, that write nothing in a workspace. Any other tool may. */
const isReadOnly = (tool: string): boolean => READ_ONLY_TOOLS.has(tool) || native.isOwnTool(tool)

export function installTriggers(ctx: Context, checkpointers: Checkpointers, config: () => Config): void {
  ctx.on('session/created', session => {
    // A fork or a subagent finds the store warm, and starts with no checkpoints.
    const isNew = !session.header.parentSession && !eventsOf(session).some(({ type }) => type === 'turn/start')
    if (isNew) checkpointers.of(session)?.home.opened()
  })

  ctx.on('session/disposed', session => checkpointers.release(session))

  ctx.on('session/event', (session, event) => {
    if (event.type !== 'step/start' && event.type !== 'step/end' && event.type !== 'turn/end') return
    const folders = checkpointers.of(session)
    if (event.type === 'step/end') {
      for (const checkpointer of folders?.open ?? []) checkpointer.stepEnded(session, event.seq)
    } else if (folders?.home.session !== session) {
      if (event.type === 'turn/end') for (const checkpointer of folders?.open ?? []) checkpointer.subagentEnded()
    } else if (event.type === 'step/start') {
      folders.home.stepStarted()
      void checkpointers.writable(session).then(([current]) => current === folders.home || current?.stepStarted())
    } else {
      for (const checkpointer of folders.open) checkpointer.turnEnded()
    }
  })

  // The user may edit files, and a headless host exits, as soon as the turn has ended.
  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    for (const checkpointer of checkpointers.of(agent.session)?.open ?? []) await checkpointer.idle(signal)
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
      const gist = gistOf(exec.arguments)
      const call = { name, callId: exec.callId, summary: excerpt(gist) }
      const running = { caller, call, gist, isNested: exec.parent !== undefined, signal }
      let run = next
      for (const checkpointer of await checkpointers.writable(caller, exec.arguments)) {
        if (isListed || mutationTools.includes(ANY_TOOL))
          checkpointer.beforeMutation({ caller, triggerTool: name, signal })
        await checkpointer.idle(signal)
        const inner = run
        run = () => checkpointer.during(running, inner)
      }
      return run()
    },
    { prepend: true },
  )

  beforeFileWrite(ctx, async (triggerTool, path, { agent, signal }) => {
    const checkpointer = checkpointers.of(agent?.session)?.around(path)
    if (!agent || !checkpointer) return
    checkpointer.beforeMutation({ caller: agent.session, triggerTool, path, signal })
    await checkpointer.idle(signal)
  })
}
