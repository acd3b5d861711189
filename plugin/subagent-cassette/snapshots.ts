// Plain copies of the live values that identify a call.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import { snapshot } from '../core/json-text.js'
import { inheritedFrom } from '../host/inherited-history.js'
import { placementOf } from '../host/subagents.js'
import type { NormalizedRequest } from './types.js'

export function normalizeRequest(request: SubagentStartRequest): NormalizedRequest {
  const { prompt, label, agentOptions, outputSchema, maxDepth, toolFilter, persona } = request
  const optional = defined({ label, agentOptions, outputSchema, maxDepth, toolFilter, persona })
  const normalized = snapshot({ prompt, ...optional }, 'subagent request')
  if (normalized.toolFilter !== undefined) checkToolFilter(normalized.toolFilter)
  return normalized
}

/** What the parent's fingerprint covers: all of it that can change what a child does. */
export function parentContextOf(request: SubagentStartRequest, inherits: boolean): object {
  const { parent } = request
  const { cwd, origin, delegationDepth, agentPreset } = parent.session.header
  const { system, tools, messages } = inherits ? inheritedFrom(parent) : {}
  const composition = defined({ ...servicesOf(parent), system, tools })
  const value = defined({
    options: parent.options,
    session: defined({ cwd, origin, delegationDepth, agentPreset }),
    composition: Object.keys(composition).length > 0 ? composition : undefined,
    // These belong to the request, but format 1 allows no further members there.
    child: placementOf(request),
    inheritedMessages: messages,
  })
  return { kind: 'dsh-subagent/parent-context', value: snapshot(value, 'subagent parent context') }
}

function defined<T extends object>(members: T): Partial<T> {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as Partial<T>
}

function checkToolFilter(filter: unknown): void {
  if (typeof filter !== 'object' || filter === null || Array.isArray(filter))
    throw new TypeError('subagent request toolFilter must be an object')
  for (const [name, names] of Object.entries(filter)) {
    if (name !== 'allow' && name !== 'deny') throw new TypeError(`subagent request toolFilter.${name} is not supported`)
    if (!Array.isArray(names) || names.some(tool => typeof tool !== 'string')) {
      throw new TypeError(`subagent request toolFilter.${name} must be an array of strings`)
    }
  }
}

/** Any of the services, or of their methods, may be missing. */
function servicesOf({ ctx, session }: Agent): object {
  const service = (name: string): Partial<Record<string, (subject: unknown) => unknown>> | undefined => ctx?.get?.(name)
  const agentPreset = service('agentPresets')?.composedPreset?.(ctx)
  if (agentPreset !== undefined && typeof agentPreset !== 'string')
    throw new TypeError('the composed agent preset must be a string')
  return {
    agentPreset,
    sandboxMode: service('sandboxPolicy')?.overrideOf?.(session),
    approvalPolicy: service('approval') && 'never',
  }
}
