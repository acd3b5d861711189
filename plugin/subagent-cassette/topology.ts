// Gives calls names that are the same in every run, whatever ids the host generates.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import type { CassetteRecorder } from '../../binding.js'
import { stringify } from '../core/json-text.js'
import { native } from '../core/native.js'
import { CassetteAmbiguityError } from './errors.js'
import { normalizeRequest, parentContextOf } from './snapshots.js'
import type { CallGroup, CassetteInteraction, NormalizedRequest } from './types.js'

const ROOT = 'root'

export interface Reservation extends CallGroup {
  readonly callKey: string
  readonly occurrence: number
  readonly request: NormalizedRequest
}

export class ParentKeys {
  private readonly children = new Map<string, string>()
  private rootId: string | undefined

  /** Like {@link parentKey}, but binds nothing. */
  peekParentKey(agent: Agent): string {
    const id = String(agent.id)
    const callKey = this.children.get(id)
    if (callKey !== undefined) return callKey
    if (agent.session.header.origin === 'subagent') {
      throw new CassetteAmbiguityError(
        `subagent parent "${id}" was not created through this cassette provider; its stable topology path is unavailable`,
      )
    }
    if ((this.rootId ?? id) === id) return ROOT
    throw new CassetteAmbiguityError(
      `cassette provider saw more than one top-level parent ("${this.rootId}", "${id}"); use one cassette for each`,
    )
  }

  /** A registered child's call key; or `root`, to which the first top-level agent is bound. */
  parentKey(agent: Agent): string {
    const key = this.peekParentKey(agent)
    if (!this.children.has(String(agent.id))) this.rootId = String(agent.id)
    return key
  }

  registerLocalChild(agent: Agent, callKey: string): void {
    const id = String(agent.id)
    const known = this.children.get(id) ?? callKey
    if (known !== callKey)
      throw new CassetteAmbiguityError(
        `subagent "${id}" is already registered as "${known}", so it cannot be "${callKey}"`,
      )
    this.children.set(id, callKey)
  }
}

export class Topology extends ParentKeys {
  private readonly occurrences = new Map<string, number>()
  private readonly inheritsParentContext: boolean
  private readonly recorder: CassetteRecorder

  constructor(inheritsParentContext: boolean, existing: readonly CassetteInteraction[], recorder: CassetteRecorder) {
    super()
    this.inheritsParentContext = inheritsParentContext
    this.recorder = recorder
    for (const call of existing)
      this.occurrences.set(groupKey(call), Math.max(call.occurrence, this.lastOccurrence(call)))
  }

  /** Takes the next occurrence of this request. A failure changes nothing. */
  reserve(request: SubagentStartRequest, normalized: NormalizedRequest = normalizeRequest(request)): Reservation {
    const parentKey = this.peekParentKey(request.parent)
    const parentContextFingerprint = native.fingerprint(stringify(parentContextOf(request, this.inheritsParentContext)))
    const requestFingerprint = native.fingerprint(stringify(normalized))
    const name = this.recorder.callName(String(normalized.label ?? ''), parentContextFingerprint, requestFingerprint)
    const group = { parentKey: this.parentKey(request.parent), parentContextFingerprint, requestFingerprint }
    const occurrence = this.lastOccurrence(group) + 1
    this.occurrences.set(groupKey(group), occurrence)
    return {
      parentKey,
      callKey: `${parentKey}/${name}~${occurrence}`,
      parentContextFingerprint,
      occurrence,
      request: normalized,
      requestFingerprint,
    }
  }

  private lastOccurrence(group: CallGroup): number {
    return this.occurrences.get(groupKey(group)) ?? 0
  }
}

/** Its call keys leave out the secrets that the built-in rules find in a label. */
export class TopologyTracker extends Topology {
  constructor(inheritsParentContext = false, existingInteractions: readonly CassetteInteraction[] = []) {
    super(inheritsParentContext, existingInteractions, new native.CassetteRecorder(true, []))
  }
}

function groupKey({ parentKey, parentContextFingerprint, requestFingerprint }: CallGroup): string {
  return `${parentKey}\0${parentContextFingerprint}\0${requestFingerprint}`
}
