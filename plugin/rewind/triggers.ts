// When checkpoints are taken.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-tools'
import { beforeFileWrite } from '../host/file-writes.js'
import { eventsOf } from '../host/sessions.js'
import { ANY_TOOL, type Config } from './config.js'
import { summarizeCall } from './excerpts.js'
import type { Timelines } from './timelines.js'

/** The host's tools, and ours, that write nothing in a workspace. Any other tool may. */
const READ_ONLY_TOOLS = new Set(
  `read read_image glob grep web_search web_fetch skill todo_write ask_user_question exit_plan_mode report
   job_output job_list job_kill list_agents interrupt_agent get_goal create_goal update_goal
   schedule_create schedule_list schedule_delete cordis_inspect_list cordis_inspect_query cordis_inspect_self
   checkpoint checkpoint_bisect repro_run repro_report repro_cleanup`.split(/\s+/),
)

export function installTriggers(ctx: Context, timelines: Timelines, config: () => Config): void {
  ctx.on('session/created', session => {
    // A fork or a subagent finds the store warm, and starts with no checkpoints.
    const isNew = !session.header.parentSession && !eventsOf(session).some(({ type }) => type === 'turn/start')
    if (isNew) timelines.of(session)?.opened()
  })

  ctx.on('session/disposed', session => timelines.release(session))

  ctx.on('session/event', (session, event) => {
    if (event.type !== 'step/start' && event.type !== 'step/end' && event.type !== 'turn/end') return
    const timeline = timelines.of(session)
    if (event.type === 'step/end') timeline?.stepEnded(session, { ...event.data, stepEndSeq: event.seq })
    else if (timeline?.session !== session) return
    else if (event.type === 'step/start') timeline.stepStarted()
    else timeline.turnEnded()
  })

  // The user may edit files, and a headless host exits, as soon as the turn has ended.
  ctx.on('agent/turn-stopping', ({ agent, signal }) => timelines.of(agent.session)?.idle(signal))

  // `tools/execute` comes after any approval, so the checkpoint also holds what changed while the user was deciding.
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      const { name, agent, signal } = exec
      const { mutationTools } = config()
      const isListed = mutationTools.includes(name)
      const timeline = isListed || !READ_ONLY_TOOLS.has(name) ? timelines.of(agent?.session) : undefined
      if (!agent || !timeline) return next()
      if (isListed || mutationTools.includes(ANY_TOOL)) timeline.beforeMutation({ caller: agent.session, triggerTool: name, signal })
      await timeline.idle(signal)
      return timeline.during(agent.session, summarizeCall(exec), exec.parent !== undefined, next)
    },
    { prepend: true },
  )

  beforeFileWrite(ctx, async (triggerTool, path, { agent, signal }) => {
    const timeline = timelines.of(agent?.session)
    if (!agent || !timeline) return
    timeline.beforeMutation({ caller: agent.session, triggerTool, path, signal })
    await timeline.idle(signal)
  })
}
