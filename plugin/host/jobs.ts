import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'

interface Jobs {
  list(caller: Agent | string): { status: string }[]
}

export function hasRunningJob(ctx: Context, agent: Agent): boolean {
  const jobs = ctx.get('jobs' as string) as Jobs | undefined
  // The caller is an agent before 0.2, and its id since.
  return [agent, agent.id].some(caller => jobs?.list(caller).some(({ status }) => status === 'running'))
}
