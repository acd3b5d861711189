// Records on their way to and from the core.
import { stringify } from '../core/json-text.js'
import { CassetteFormatError } from './errors.js'
import type { CassetteFile, CassetteHeader, CassetteInteraction } from './types.js'

/** From verified texts, the header first. */
export function cassetteOf(records: string[]): CassetteFile {
  const [header, ...interactions] = records.map(text => JSON.parse(text) as unknown)
  return { header: header as CassetteHeader, interactions: interactions as CassetteInteraction[] }
}

/** Refuses what `JSON.stringify` would drop or change, without needing the host. */
export function recordText(record: object): string {
  let text: string
  try {
    text = stringify(record)
  } catch (cause) {
    throw notLossless({ cause })
  }
  // Having been written, it holds no cycle.
  const pending: unknown[] = [record]
  while (pending.length > 0) {
    const value = pending.pop()
    if (!isPlain(value)) throw notLossless()
    if (typeof value === 'object' && value) for (const child of Array.isArray(value) ? value : Object.values(value)) pending.push(child)
  }
  return text
}

function isPlain(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0)
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean'
  const prototype: unknown = value && Object.getPrototypeOf(value)
  // Test runners load code into other realms, so Object.prototype is known by its place.
  return !prototype || Array.isArray(value) || !Object.getPrototypeOf(prototype)
}

function notLossless(options?: ErrorOptions): CassetteFormatError {
  return new CassetteFormatError('cassette record is not lossless canonical JSON', options)
}
