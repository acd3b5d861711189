// The half of headless-driver.ts that runs inside the host, in place of its one-shot runner.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-default-model'
import type {} from '@deepseek-ai/dsh-commands'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { SessionId } from '@deepseek-ai/dsh-session'
import type { AskUserQuestionAnswer } from '@deepseek-ai/dsh-user-questions'
import { connect } from './peer.ts'

export const name = 'headless-driver'
export const inject = ['agents', 'agentDefaultModel', 'commands', 'sessions', 'userQuestions']

export function apply(ctx: Context, { answers }: { answers: boolean }): void {
  const agentOptions = (): { provider: string; model: string } => {
    const { provider, model } = ctx.agentDefaultModel.currentSelection()
    return { provider, model }
  }

  async function agentOf(id: string): Promise<Agent> {
    const resumeSessionId = SessionId(id)
    return ctx.agents.get(resumeSessionId) ?? (await ctx.agents.resume({ resumeSessionId, agentOptions: agentOptions() })).agent
  }

  const callTest = connect(process, {
    async openSession(cwd: string) {
      const sessionId = SessionId(`session-${randomUUID()}`)
      await ctx.agents.create({ sessionId, meta: { cwd }, agentOptions: agentOptions() })
      return sessionId
    },
    async prompt(id: string, text: string) {
      const agent = await agentOf(id)
      agent.followup(createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } }))
      await agent.whenIdle()
      await ctx.sessions.flush(agent.session)
    },
    async command(id: string, line: string) {
      const execution = await ctx.commands.execute(await agentOf(id), line, [], new AbortController().signal)
      if (!execution) throw new Error(`unknown command: ${line}`)
      return execution.result
    },
    history: async (id: string) => (await agentOf(id)).session.events,
    evaluate: (source: string, args: unknown[]) => new Function(`return ${source}`)()(ctx, ...args),
  })

  if (answers) {
    ctx.userQuestions.registerProvider({
      ask: ({ agent, questions }) => callTest<AskUserQuestionAnswer>('answer', agent?.id, questions),
    })
  }
  process.once('disconnect', () => ctx.get('appExit')(0))
  void ctx.get('loader').await().then(() => callTest('ready'))
}
