// Records on their way to and from the core.
import { losslessJson, stringify } from '../core/json-text.js'
import { CassetteFormatError } from './errors.js'
import type { CassetteFile, CassetteHeader, CassetteInteraction, InteractionBody } from './types.js'

/** From verified texts, the header first. */
export function cassetteOf(records: string[]): CassetteFile {
  const [header, ...interactions] = records.map(text => JSON.parse(text) as unknown)
  return { header: header as CassetteHeader, interactions: interactions as CassetteInteraction[] }
}

/** Encoding a large result costs as much as redacting it, so the redactor and the writer share one encoding. */
const encoded = new WeakMap<object, Buffer>()

/** The JSON of a snapshot that nobody can change before it is written. */
export function snapshotBytes(value: unknown): Buffer {
  const text = stringify(value)
  // Buffer.from takes longer to measure the text than to encode it. No code unit needs over three bytes.
  const room = Buffer.allocUnsafe(text.length * 3)
  const bytes = room.subarray(0, room.write(text))
  if (typeof value === 'object' && value) encoded.set(value, bytes)
  return bytes
}

export function bodyBytes(body: InteractionBody): Buffer {
  const { outcome, ...rest } = body
  const bytes = outcome?.kind === 'result' && encoded.get(outcome.result)
  if (!bytes) return Buffer.from(recordText(body))
  encoded.delete(outcome.result)
  const withoutResult = recordText({ ...rest, outcome: { kind: outcome.kind, redactions: outcome.redactions } })
  return Buffer.concat([Buffer.from(`${withoutResult.slice(0, -'}}'.length)},"result":`), bytes, Buffer.from('}}')])
}

export function recordText(record: object): string {
  const text = losslessJson(record)
  if (text === undefined) throw new CassetteFormatError('cassette record is not lossless canonical JSON')
  return text
}
