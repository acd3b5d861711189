// The entry `dsh-retake/cassette/format`: reading and writing cassettes. It needs no host.
import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { escapeLoneSurrogates, stringify } from '../core/json-text.js'
import { native } from '../core/native.js'
import { storedCapabilities } from '../host/subagents.js'
import { rethrowAsClass, withErrorClasses } from './errors.js'
import { cassetteOf, recordText } from './records.js'
import { CASSETTE_FORMAT, CASSETTE_VERSION, TARGET_DSH_SUBAGENT_VERSION } from './types.js'
import type {
  Capabilities,
  CassetteFile,
  CassetteHeader,
  CassetteStopReasonCategory,
  CassetteSummary,
  RequestStorage,
} from './types.js'

export { CassetteWriter } from './writer.js'

export interface CreateHeaderOptions {
  readonly cassette: string
  readonly upstream: string
  readonly capabilities: Capabilities
  readonly inheritsParentContext: boolean
  readonly requestStorage: RequestStorage
  readonly redactSecrets: boolean
  readonly redactionPatterns?: readonly string[]
}

/** Verifies every record and the hash chain. */
export function parseCassette(text: string, source?: string): CassetteFile {
  const cassette = cassetteOf(withErrorClasses(() => native.parseCassette(escapeLoneSurrogates(text))))
  return source === undefined ? cassette : { ...cassette, source }
}

/** Like {@link parseCassette}, from a file. */
export async function loadCassette(path: string): Promise<CassetteFile> {
  const source = resolve(path)
  return { ...cassetteOf(await native.loadCassette(source).catch(rethrowAsClass)), source }
}

export function createHeader(options: CreateHeaderOptions): CassetteHeader {
  const { cassette, upstream, inheritsParentContext, requestStorage, redactSecrets, redactionPatterns = [] } = options
  const header = recordText({
    kind: 'cassette/header',
    format: CASSETTE_FORMAT,
    version: CASSETTE_VERSION,
    cassetteId: randomUUID(),
    createdAt: new Date().toISOString(),
    target: { dshSubagent: TARGET_DSH_SUBAGENT_VERSION },
    provider: { cassette, upstream, capabilities: storedCapabilities(options.capabilities), inheritsParentContext },
    requestStorage,
    redactSecrets,
    redactionPatterns,
  })
  return JSON.parse(withErrorClasses(() => native.sealCassetteHeader(header))) as CassetteHeader
}

export function summarizeCassette(cassette: CassetteFile): CassetteSummary {
  const summary = JSON.parse(native.summarizeCassette(stringify(cassette))) as CassetteSummary
  return cassette.source === undefined ? summary : { file: cassette.source, ...summary }
}

/** The keys of the groups of identical calls whose outcomes differ. */
export function ambiguousGroups(cassette: CassetteFile): string[] {
  return JSON.parse(native.ambiguousCassetteGroups(stringify(cassette))) as string[]
}

/** A stop reason that the host does not define is free text, and becomes `other`. */
export function classifyStopReason(reason: unknown): CassetteStopReasonCategory {
  return native.classifyStopReason(typeof reason === 'string' ? reason : '') as CassetteStopReasonCategory
}

/** The absolute path, with every `{timestamp}` and `{pid}` filled in. */
export function resolveCassettePath(path: string, now: Date = new Date(), pid: number = process.pid): string {
  const timestamp = now.toISOString().replace(/[-:.]/g, '')
  return resolve(path.replaceAll('{timestamp}', timestamp).replaceAll('{pid}', String(pid)))
}
