// The half of the drivers that runs inside the host. A wheel lends it none of its packages, so it imports only types.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-default-model'
import type {} from '@deepseek-ai/dsh-commands'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type { Session, SessionId } from '@deepseek-ai/dsh-session'
import type { AskUserQuestionAnswer, UserQuestionProvider } from '@deepseek-ai/dsh-user-questions'
import { connect } from './peer.ts'

export const name = 'test-driver'
export const inject = ['agents', 'agentDefaultModel', 'commands', 'sessions', 'userQuestions']

export function apply(ctx: Context, { answers }: { answers: boolean }): void {
  const agentOptions = (): { provider: string; model: string } => {
    const { provider, model } = ctx.agentDefaultModel.currentSelection()
    return { provider, model }
  }

  async function agentOf(id: SessionId): Promise<Agent> {
    return ctx.agents.get(id) ?? (await ctx.agents.resume({ resumeSessionId: id, agentOptions: agentOptions() })).agent
  }

  const callTest = connect(process, {
    async openSession(cwd: string) {
      const sessionId = `session-${randomUUID()}` as SessionId
      await ctx.agents.create({ sessionId, meta: { cwd }, agentOptions: agentOptions() })
      return sessionId
    },
    async prompt(id: SessionId, text: string) {
      const agent = await agentOf(id)
      agent.followup({
        id: randomUUID(),
        role: 'user',
        content: [{ type: 'text', text }],
        source: { kind: 'user' },
      } as UserMessage)
      // As the host's own runner does, where a child's answer comes later.
      const subagents = ctx.get('subagents') as { waitForChildren?(parent: Agent): Promise<boolean> }
      do await agent.whenIdle()
      while ((await subagents.waitForChildren?.(agent)) || agent.status !== 'idle')
      await ctx.sessions.flush(agent.session)
    },
    async command(id: SessionId, line: string) {
      const execution = await ctx.commands.execute(await agentOf(id), line, [], new AbortController().signal)
      if (!execution) throw new Error(`unknown command: ${line}`)
      return execution.result
    },
    async history(id: SessionId) {
      const session: Session & { snapshotEvents?(): unknown } = (await agentOf(id)).session
      return session.snapshotEvents?.() ?? session.events
    },
    evaluate: (source: string, args: unknown[]) => new Function(`return ${source}`)()(ctx, ...args),
  })

  const ask: UserQuestionProvider['ask'] = ({ agent, questions }) =>
    callTest<AskUserQuestionAnswer>('answer', agent?.id, questions)
  if (answers && ctx.userQuestions.registerProvider) ctx.userQuestions.registerProvider({ ask })
  else if (answers) ctx.on('user-questions/request' as never, ask as never, { global: true })

  ctx.on('session/event', (session, { type }) => void (type === 'turn/end' && callTest('turnEnded', session.id)), {
    global: true,
  })
  process.once('disconnect', () => ctx.get('appExit')(0))
  // A boot that fails ends the host, which the test sees.
  void ctx
    .get('loader')
    .await()
    .then(
      () => callTest('ready'),
      () => {},
    )
}
