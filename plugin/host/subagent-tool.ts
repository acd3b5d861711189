// The host's own `subagent` tool. In the web profile it comes from an agent preset, which no row patch reaches.
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { MessageSource } from '@deepseek-ai/dsh-llm'
import type { ResolvedSubagentStartRequest, SubagentResult, SubagentRun } from '@deepseek-ai/dsh-subagent'
import type { ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { codedError } from '../core/errors.js'
import { directoryOf } from './directory.js'
import { llmPackage } from './packages.js'
import { activationsOf, type Request } from './subagents.js'
import { SUBAGENT_TOOL } from './vocabulary.js'

/** A call may also choose a model or a preset, which only the tool itself can check against the user's settings. */
const ROUTED_ARGUMENTS = ['description', 'prompt', 'run_in_background', 'cwd']
const ADVICE = `set "provider" on the tool's own row instead`

type Restrictions = Pick<Request, 'agentOptions' | 'agentPreset' | 'persona' | 'toolFilter' | 'maxDepth'>
type ToolConfig = Omit<Restrictions, 'maxDepth'> & { toolName?: string; maxDepth?: number | 'provider-managed' }

/**
 * Sends every call of the tool to another provider, in the foreground, under the restrictions that the tool is set to.
 * The host shows a tool's error to the model alone, so `report` hears of each call that could not be started.
 */
export function routeSubagentTool(
  ctx: Context,
  providerName: () => Promise<string>,
  report: (error: unknown) => void,
): void {
  ctx.on('tools/execute', async (exec, next) => {
    const { name, agent: parent, signal } = exec
    const args = (exec.arguments ?? {}) as Record<string, unknown>
    const { description: label, prompt: text, cwd } = args
    // The host itself refuses bad arguments, and a tool that this agent was not given.
    const isValid = typeof label === 'string' && typeof text === 'string'
    if (name !== SUBAGENT_TOOL || !isValid || !parent || !ctx.get('tools')?.get(name, parent)) return next()

    let finish: () => Promise<object>
    try {
      const choice = Object.keys(args).find(key => args[key] && !ROUTED_ARGUMENTS.includes(key))
      if (choice)
        throw codedError('INVALID_CONFIG', `routeSubagentTool cannot pass on the argument ${choice}; ${ADVICE}`)
      const place = typeof cwd === 'string' && { cwd }
      const request: Request = {
        label,
        prompt: [{ type: 'text', text }],
        parent,
        signal,
        ...place,
        ...restrictionsOfTool(ctx),
      }
      finish = await start(ctx, await providerName(), request)
    } catch (error) {
      if (!signal.aborted) report(error)
      throw error
    }
    return { isError: false, content: [], value: await finish() } as unknown as ToolExecutionResult
  })
}

/** Gives a function that waits for the child, and resolves to the tool's value. */
async function start(ctx: Context, provider: string, request: Request): Promise<() => Promise<object>> {
  if (!activationsOf(ctx)) {
    const run = await ctx.subagents.start(provider, request)
    return async () => ({ kind: 'foreground', runId: run.id, output: await outputOf(run) })
  }
  // Started by the host, the call would count twice against its limit of active children while it is recorded.
  const { parent, cwd = '.' } = request
  const placed = { ...request, cwd: resolve(directoryOf(ctx, parent.session) ?? '', cwd) }
  const run = await ctx.subagents.getProvider(provider)!.start(placed as unknown as ResolvedSubagentStartRequest)
  return async () => {
    // The value has room only for an id, so the answer follows it as a notice.
    const content = [
      { type: 'text' as const, text: `Subagent ${run.id} has finished. Its answer:` },
      ...(await outputOf(run)).filter(({ type }) => type === 'text'),
    ]
    const source = {
      kind: 'subagent-cassette',
      form: 'notice',
      summary: `${request.label} has finished`,
    } as unknown as MessageSource
    parent.inject(llmPackage().createUserMessage({ content, source }))
    return { kind: 'activation', subagentId: run.id }
  }
}

async function outputOf(run: SubagentRun): Promise<SubagentResult['output']> {
  const result = await run.result.finally(() => run.dispose())
  if (result.stopReason !== 'completed') throw new Error(describeEarlyStop(result))
  return result.output
}

/** A call does not say which mounted copy of the tool it came through, so all of them must agree. */
function restrictionsOfTool(ctx: Context): Restrictions {
  const rows = [...ctx.registry.values()]
    .filter(plugin => plugin.name === 'tool-subagent')
    .flatMap(plugin => [...plugin.fibers])
  const configs = rows
    .map(row => row.config as ToolConfig | undefined)
    .filter(config => config?.toolName === SUBAGENT_TOOL) as ToolConfig[]
  const variants = new Set(
    configs.map(({ agentOptions, agentPreset, persona, toolFilter, maxDepth: configured }) => {
      const maxDepth = typeof configured === 'number' ? configured : activationsOf(ctx)?.resolveMaxDepth(configured)
      return JSON.stringify({ agentOptions, agentPreset, persona, toolFilter, maxDepth })
    }),
  )
  if (variants.size === 1) return JSON.parse([...variants][0]!) as Restrictions
  throw codedError(
    'INVALID_CONFIG',
    `routeSubagentTool needs one configuration of the stock ${SUBAGENT_TOOL} tool, and found ${variants.size}; ${ADVICE}`,
  )
}

function describeEarlyStop({ stopReason, diagnostic, output }: SubagentResult): string {
  const partial = output.map(block => (block.type === 'text' ? block.text : '')).join('')
  return [`the subagent stopped early (${stopReason})`, diagnostic, partial && `Its output so far:\n${partial}`]
    .filter(Boolean)
    .join('\n')
}
