// The host's subagent providers. Before 0.2 each one starts its own runs. Since then the host starts "activations",
// and runs a local child itself: its provider has no `start`, and one that has counts as external.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type {
  SubagentCapabilities,
  SubagentProvider,
  SubagentResult,
  SubagentRun,
  SubagentStartRequest,
} from '@deepseek-ai/dsh-subagent'

/** What a request may also hold from 0.2. */
export type Request = SubagentStartRequest & { cwd?: string; agentPreset?: string }

interface Activation {
  childId: SessionId
  result: Promise<SubagentResult>
  dispose(): Promise<void>
}

interface Activations {
  startActivation(spec: {
    provider: string
    label: string
    /** Who hears of the result. */
    delivery: 'caller'
    /** Stops only the start. */
    signal: AbortSignal
    request: Omit<Request, 'label' | 'signal'>
  }): Promise<Activation>
  resolveMaxDepth(configured: number | 'provider-managed' | undefined): number | undefined
}

export function activationsOf(ctx: Context): Activations | undefined {
  return 'startActivation' in ctx.subagents ? (ctx.subagents as unknown as Activations) : undefined
}

/** Starts an activation that `signal` stops at any time, as it does a run. */
async function activate(
  activations: Activations,
  provider: string,
  { label = 'subagent', signal, ...request }: Request,
): Promise<Activation> {
  const activation = await activations.startActivation({ provider, label, delivery: 'caller', signal, request })
  // Whoever holds the activation hears of a failed disposal from its own call.
  const stop = (): void => void activation.dispose().catch(() => {})
  const forget = (): void => signal.removeEventListener('abort', stop)
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)
  activation.result.then(forget, forget)
  return activation
}

/** `provider`, with a `start` even if the host runs its children. */
export function startable(ctx: Context, provider: SubagentProvider): SubagentProvider {
  const activations = activationsOf(ctx)
  if (!activations || !provider.prepareContinuable) return provider
  const { name, capabilities, inheritsParentContext } = provider
  const start = async (request: Request): Promise<SubagentRun> => {
    const { childId, result, dispose } = await activate(activations, name, request)
    // The host gives this run an activation of its own, and refuses an id that is in use.
    return { id: randomUUID() as SessionId, localAgent: ctx.get('agents')?.get(childId), result, dispose }
  }
  return { name, capabilities, inheritsParentContext, start }
}

/** The four that cassettes store. 0.2 has dropped two of them. */
export function storedCapabilities({
  outputSchema,
  depthLimit,
  toolFilter = false,
  persona = false,
}: SubagentCapabilities): SubagentCapabilities {
  return { outputSchema, depthLimit, toolFilter, persona }
}

/** Hosts from 0.1.5 ask for more than cassettes store. A replay can grant it, since it only compares requests. */
export function replayCapabilities(stored: SubagentCapabilities): SubagentCapabilities {
  return { ...stored, agentOptions: true, agentPreset: true } as SubagentCapabilities
}

/** The child's folder and preset, if the request gives it others than its parent began with. */
export function placementOf({ cwd, agentPreset, parent }: Request): object | undefined {
  const began = parent.session.header.cwd
  const isElsewhere = cwd !== undefined && resolve(began ?? '', cwd) !== began
  if (!isElsewhere && agentPreset === undefined) return undefined
  return { ...(isElsewhere && { cwd }), ...(agentPreset !== undefined && { agentPreset }) }
}
