// The setting `requireProof`: an agent that changed source is sent back once for a proof.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { createUserMessage, type MessageSource } from '@deepseek-ai/dsh-llm'
import { callProofs } from '../core/call.js'
import { describeError } from '../core/errors.js'
import type { ProofLocation, Standing } from '../core/wire.js'
import { showProblem } from '../host/session-events.js'

const SOURCE = { kind: 'dsh-retake-proof', form: 'notice', summary: 'proof required' } as unknown as MessageSource
const REQUEST =
  'You changed source files, and no proof covers the files as they are now. If you fixed a bug, prove it with ' +
  'repro_run. If this is no bug fix, or it cannot be proven, say why in one sentence. You will not be asked again.'

interface Turn {
  /** The source as the turn began, by the folder that the agent was in. */
  workspace: string
  source: string
  wasAsked: boolean
}

export function requireProof(ctx: Context, locationOf: (agent: Agent) => ProofLocation): void {
  const turns = new WeakMap<Agent, Turn>()
  const told = new WeakSet<Agent>()

  async function standingOf(agent: Agent, signal: AbortSignal, workspace?: string): Promise<Standing | undefined> {
    try {
      return await callProofs('standing', { ...locationOf(agent), ...(workspace && { workspace }) }, null, { signal })
    } catch (error) {
      if (!signal.aborted && !told.has(agent))
        showProblem(agent.session, 'proof', `proof: requireProof cannot check this folder (${describeError(error)})`)
      told.add(agent)
      return undefined
    }
  }

  ctx.on('agent/pre-step', async ({ agent, step, signal }, next) => {
    // A subagent's changes count for the agent that it works for.
    if (step === 1 && agent.session.header.origin !== 'subagent') {
      turns.delete(agent)
      const standing = await standingOf(agent, signal)
      if (standing)
        turns.set(agent, { workspace: locationOf(agent).workspace, source: standing.source, wasAsked: false })
    }
    return next()
  })

  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    const turn = turns.get(agent)
    if (!turn) return
    const places = new Set([locationOf(agent).workspace, turn.workspace])
    const standings = await Promise.all([...places].map(workspace => standingOf(agent, signal, workspace)))
    const isOwed = (now: Standing | undefined): boolean =>
      now !== undefined && now.source !== turn.source && !now.isProven
    if (!standings.some(isOwed)) return
    if (turn.wasAsked) {
      turns.delete(agent)
      showProblem(agent.session, 'proof', 'proof: the turn changed source files, and ended with no proof of them')
      return
    }
    turn.wasAsked = true
    agent.steer(createUserMessage({ content: [{ type: 'text', text: REQUEST }], source: SOURCE }))
  })
}
