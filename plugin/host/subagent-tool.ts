// The host's own `subagent` tool. In the web profile it comes from an agent preset, which no row patch reaches.
import type { Context } from '@deepseek-ai/cordis'
import type { SubagentResult, SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import type { ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { codedError } from '../core/errors.js'

const TOOL = 'subagent'

type Restrictions = Pick<SubagentStartRequest, 'agentOptions' | 'persona' | 'toolFilter' | 'maxDepth'>
type ToolConfig = Omit<Restrictions, 'maxDepth'> & { toolName?: string; maxDepth?: number | 'provider-managed' }

/** Sends every call of the tool to another provider, in the foreground, under the restrictions that the tool is set to. */
export function routeSubagentTool(ctx: Context, providerName: () => Promise<string>, report: (error: unknown) => void): void {
  ctx.on('tools/execute', async (exec, next) => {
    const { name, agent: parent, signal } = exec
    const { description: label, prompt: text } = (exec.arguments ?? {}) as Record<string, unknown>
    // The host itself refuses bad arguments, and a tool that this agent was not given.
    if (name !== TOOL || typeof label !== 'string' || typeof text !== 'string' || !parent || !ctx.get('tools')?.get(TOOL, parent)) return next()
    const [provider, restrictions] = await providerName()
      .then(found => [found, restrictionsOfTool(ctx)] as const)
      .catch((error: unknown) => {
        report(error)
        throw error
      })
    const run = await ctx.subagents.start(provider, { label, prompt: [{ type: 'text', text }], parent, signal, ...restrictions })
    const result = await run.result.finally(() => run.dispose())
    if (result.stopReason !== 'completed') throw new Error(describeEarlyStop(result))
    return { isError: false, content: [], value: { kind: 'foreground', runId: run.id, output: result.output } } as unknown as ToolExecutionResult
  })
}

/** A call does not say which mounted copy of the tool it came through, so all of them must agree. */
function restrictionsOfTool(ctx: Context): Restrictions {
  const rows = [...ctx.registry.values()].filter(plugin => plugin.name === 'tool-subagent').flatMap(plugin => [...plugin.fibers])
  const configs = rows.map(row => row.config as ToolConfig | undefined).filter(config => config?.toolName === TOOL) as ToolConfig[]
  const variants = new Set(
    configs.map(({ agentOptions, persona, toolFilter, maxDepth }) =>
      JSON.stringify({ agentOptions, persona, toolFilter, maxDepth: typeof maxDepth === 'number' ? maxDepth : undefined }),
    ),
  )
  if (variants.size === 1) return JSON.parse([...variants][0]!) as Restrictions
  const advice = `set "provider" on the tool's own row instead`
  throw codedError('INVALID_CONFIG', `routeSubagentTool needs one configuration of the stock ${TOOL} tool, and found ${variants.size}; ${advice}`)
}

function describeEarlyStop({ stopReason, diagnostic, output }: SubagentResult): string {
  const partial = output.map(block => (block.type === 'text' ? block.text : '')).join('')
  return [`the subagent stopped early (${stopReason})`, diagnostic, partial && `Its output so far:\n${partial}`].filter(Boolean).join('\n')
}
