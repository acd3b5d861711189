import { randomUUID } from 'node:crypto'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type {
  SubagentCapabilities,
  SubagentProvider,
  SubagentResult,
  SubagentRun,
  SubagentStartRequest,
} from '@deepseek-ai/dsh-subagent'
import { snapshot } from '../core/json-text.js'
import { CassetteError, CassetteRecordedError } from './errors.js'
import type { InteractionMatcher } from './matcher.js'
import type { Outcome, ReplayTiming, StoredError } from './types.js'

export const SLOWEST_SPEED = 0.001
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

interface Pace {
  readonly timing: ReplayTiming
  readonly speed: number
}

export function checkPace({ timing, speed }: Pace): void {
  if (timing !== 'instant' && timing !== 'recorded')
    throw new CassetteError('replay timing must be "instant" or "recorded"', 'INVALID_CONFIG')
  if (!Number.isFinite(speed) || speed < SLOWEST_SPEED) {
    throw new CassetteError(
      `replay speed must be a finite number greater than or equal to ${SLOWEST_SPEED}`,
      'INVALID_CONFIG',
    )
  }
}

/** Answers from a cassette. It knows of no upstream, and starts no child. */
export class ReplaySubagentProvider implements SubagentProvider {
  readonly name: string
  readonly capabilities: SubagentCapabilities
  readonly inheritsParentContext: boolean
  private readonly matcher: InteractionMatcher
  private readonly pace: Pace

  constructor(
    name: string,
    matcher: InteractionMatcher,
    recorded: Pick<SubagentProvider, 'capabilities' | 'inheritsParentContext'>,
    pace: Pace,
  ) {
    checkPace(pace)
    this.name = name
    this.capabilities = { ...recorded.capabilities }
    this.inheritsParentContext = recorded.inheritsParentContext
    this.matcher = matcher
    this.pace = { ...pace }
  }

  async start(request: SubagentStartRequest): Promise<SubagentRun> {
    const { sequence, requestFingerprint, timing, outcome } = this.matcher.match(request)
    const untilStart = this.scaled(timing.startLatencyMs)
    const untilResult = this.scaled(timing.durationMs - timing.startLatencyMs)
    if (!(await waitOut(untilStart, [request.signal]))) {
      throw new CassetteRecordedError(
        'cassette replay was aborted before the run was published',
        'AbortError',
        'ABORTED',
      )
    }
    if (outcome.kind === 'start-error') throw recordedError(outcome.error)

    const disposal = new AbortController()
    const result = waitOut(untilResult, [request.signal, disposal.signal]).then(elapsed => resultOf(outcome, elapsed))
    const settled = result.then(
      () => {},
      () => {},
    )
    const dispose = (): Promise<void> => {
      disposal.abort()
      return settled
    }
    const id =
      `cassette-${sequence}-${requestFingerprint.replace('sha256:', '').slice(0, 12)}-${randomUUID()}` as SessionId
    return { id, localAgent: undefined, result, dispose }
  }

  private scaled(recordedMs: number): number {
    const wait = this.pace.timing === 'instant' ? 0 : recordedMs / this.pace.speed
    if (Number.isFinite(wait)) return wait
    throw new CassetteError('a recorded delay is not finite at this replay speed; raise the speed', 'INVALID_CONFIG')
  }
}

function resultOf(outcome: Outcome, elapsed: boolean): SubagentResult {
  if (!elapsed) return { output: [], stopReason: 'aborted' }
  if (outcome.kind !== 'result') throw recordedError(outcome.error)
  return snapshot(outcome.result, 'recorded result')
}

function recordedError({ message, name, code }: StoredError): CassetteRecordedError {
  return new CassetteRecordedError(message, name, code)
}

/** Resolves to whether the time passed before any signal fired. */
function waitOut(ms: number, signals: AbortSignal[]): Promise<boolean> {
  return new Promise(resolve => {
    let timer: NodeJS.Timeout | undefined
    const finish = (elapsed: boolean): void => {
      for (const signal of signals) signal.removeEventListener('abort', abort)
      resolve(elapsed)
    }
    const abort = (): void => {
      clearTimeout(timer)
      finish(false)
    }
    const wait = (left: number): void => {
      if (left > 0) timer = setTimeout(() => wait(left - LONGEST_TIMER_MS), Math.min(left, LONGEST_TIMER_MS))
      else finish(true)
    }
    if (signals.some(signal => signal.aborted)) return resolve(false)
    for (const signal of signals) signal.addEventListener('abort', abort)
    wait(ms)
  })
}
