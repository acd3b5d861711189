import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-user-approval'
import type {} from '@deepseek-ai/dsh-user-questions'
import { describeError } from '../core/errors.js'

export type Channel = 'auto' | 'userQuestions' | 'approval'

export interface Confirmation {
  /** The question's id, and the tool name that an approval shows. */
  id: string
  toolName: string
  question: string
  /** The labels of the answers that allow. An approval can only say yes, which means the last. */
  approveLabels: string[]
  cancelLabel: string
  /** Plain text. */
  detail: string
  agent: Agent
  signal: AbortSignal
}

export type Verdict = { allowed: true; label: string } | { allowed: false; reason: string }

const refused = (reason: string): Verdict => ({ allowed: false, reason })

/** Asks on one channel. Anything but a plain yes refuses, and a refusal never tries the other channel. */
export async function confirm(ctx: Context, channel: Channel, request: Confirmation): Promise<Verdict> {
  const byQuestion = channel === 'userQuestions' || (channel === 'auto' && ctx.get('userQuestions') !== undefined)
  try {
    const verdict = await (byQuestion ? askQuestion(ctx, request) : askApproval(ctx, request))
    request.signal.throwIfAborted()
    return verdict
  } catch (error) {
    return refused(`no answer came (${describeError(error)})`)
  }
}

async function askQuestion(
  ctx: Context,
  { id, question, approveLabels, cancelLabel, detail, agent, signal }: Confirmation,
): Promise<Verdict> {
  const service = ctx.get('userQuestions')
  if (!service) return refused('this host has no userQuestions service to ask with')
  const options = [...approveLabels, cancelLabel].map(label => ({ label }))
  const { answers } = await service.ask({
    agent,
    signal,
    questions: [{ id, question, detail: fenced(detail), options }],
  })
  const answer = answers.find(candidate => candidate.id === id)
  if (answer?.custom) return refused('a typed answer is not an approval')
  const label = answer?.selected.length === 1 ? answer.selected[0]! : cancelLabel
  return approveLabels.includes(label) ? { allowed: true, label } : refused('you did not approve')
}

async function askApproval(
  ctx: Context,
  { toolName, question, approveLabels, detail, agent, signal }: Confirmation,
): Promise<Verdict> {
  const service = ctx.get('approval')
  if (!service) return refused('this host has no approval service to ask with')
  if (agent.status === 'idle')
    return refused('an approval can be asked only during a turn; set confirmVia to userQuestions')
  const outcome = await service.request({ agent, signal, toolName, reason: `${question}\n${detail}` })
  return outcome === 'allowed-once'
    ? { allowed: true, label: approveLabels.at(-1)! }
    : refused(`the approval ended as "${outcome}"`)
}

/** A question's detail is rendered as Markdown, in which a file name could become a link or hide a line. */
function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2)
  const fence = '`'.repeat(longestRun + 1)
  return `${fence}text\n${text}\n${fence}`
}
