import type { SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import type { CassetteMatcher } from '../../binding.js'
import { stringify } from '../core/json-text.js'
import { native } from '../core/native.js'
import { CassetteMismatchError, rethrowAsClass, withErrorClasses } from './errors.js'
import { normalizeRequest, parentContextOf } from './snapshots.js'
import { ParentKeys } from './topology.js'
import type {
  CassetteDiagnostic,
  CassetteFile,
  CassetteHeader,
  CassetteInteraction,
  CassetteMismatchDiagnostic,
  DuplicatePolicy,
} from './types.js'

export class Matcher {
  private readonly parents = new ParentKeys()
  private readonly core: CassetteMatcher
  private readonly inheritsParentContext: boolean
  private readonly interactionAt: (index: number) => CassetteInteraction

  constructor(core: CassetteMatcher, header: CassetteHeader, interactionAt: (index: number) => CassetteInteraction) {
    this.core = core
    this.inheritsParentContext = header.provider.inheritsParentContext
    this.interactionAt = interactionAt
  }

  /** Consumes the next record of this request, and with it the calls that were made under it. */
  match(request: SubagentStartRequest): CassetteInteraction {
    const live = this.identify(request)
    const index = this.core.take(live)
    if (index === null) {
      const { message, diagnostic } = this.core.diagnose(live)
      throw new CassetteMismatchError(message!, { diagnostic: JSON.parse(diagnostic) as CassetteMismatchDiagnostic })
    }
    // Binds the first top-level agent as the root, which a mismatch must not do.
    this.parents.parentKey(request.parent)
    return this.interactionAt(index)
  }

  /** What {@link match} would do. It consumes nothing, and shows no prompt or result. */
  diagnose(request: SubagentStartRequest): CassetteDiagnostic {
    return JSON.parse(this.core.diagnose(this.identify(request)).diagnostic) as CassetteDiagnostic
  }

  /** The request as it is fingerprinted, **prompt included and unredacted**. Keep it out of shared logs. */
  describe(request: SubagentStartRequest): string {
    const parentContextFingerprint = native.fingerprint(stringify(parentContextOf(request, this.inheritsParentContext)))
    return native.canonicalJson(stringify({ parentContextFingerprint, request: normalizeRequest(request) }))
  }

  assertConsumed(): void {
    withErrorClasses(() => this.core.checkConsumed())
  }

  private identify(request: SubagentStartRequest): string {
    const parentKey = this.parents.peekParentKey(request.parent)
    return stringify({
      parentKey,
      parentContext: parentContextOf(request, this.inheritsParentContext),
      request: normalizeRequest(request),
    })
  }
}

export class InteractionMatcher extends Matcher {
  constructor(cassette: CassetteFile, duplicatePolicy: DuplicatePolicy, allowRedactedReplay: boolean) {
    const interactions = [...cassette.interactions]
    const build = (): CassetteMatcher =>
      new native.CassetteMatcher(stringify(cassette), duplicatePolicy === 'sequence', allowRedactedReplay === true)
    super(withErrorClasses(build), cassette.header, index => interactions[index]!)
  }
}

/** Verifies and indexes the file off the event loop. A record becomes objects only when it is matched. */
export async function loadMatcher(
  file: string,
  duplicatePolicy: DuplicatePolicy,
  allowRedactedReplay: boolean,
): Promise<{ header: CassetteHeader; matcher: Matcher }> {
  const core = await native
    .loadCassetteMatcher(file, duplicatePolicy === 'sequence', allowRedactedReplay === true)
    .catch(rethrowAsClass)
  const header = JSON.parse(core.record(0)!) as CassetteHeader
  return {
    header,
    matcher: new Matcher(core, header, index => JSON.parse(core.record(index + 1)!) as CassetteInteraction),
  }
}
