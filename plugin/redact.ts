import { codedError } from './core/errors.js'
import { native } from './core/native.js'
import type { RedactOptions } from './core/wire.js'

/** Small enough for the core's copy to stay in the processor's cache. */
const SLICE_UNITS = 1 << 14

export interface RedactResult {
  /** The text with `[REDACTED]` in place of each secret. */
  text: string
  /** How many marks were written. */
  count: number
}

/** Replaces the secrets in `text`. A pattern that does not compile throws `INVALID_CONFIG`. */
export function redact(text: string, options: RedactOptions = {}): RedactResult {
  if (typeof text !== 'string') throw codedError('INVALID_ARGUMENT', 'redact takes a string; decode bytes first')
  const edges = native.findSecrets(slices(text), serialise(options))
  let redacted = ''
  for (let at = 0; at < edges.length; at += 2) redacted += `${text.slice(edges[at - 1] ?? 0, edges[at])}[REDACTED]`
  return { text: redacted + text.slice(edges.at(-1) ?? 0), count: edges.length / 2 }
}

function serialise(options: RedactOptions): string {
  if (typeof options !== 'object' || Array.isArray(options))
    throw codedError('INVALID_ARGUMENT', 'invalid redact options: expected an object')
  return JSON.stringify(options, (_, value: unknown) => {
    if (value instanceof RegExp)
      throw codedError('INVALID_ARGUMENT', 'invalid redact options: pass the `source` of a RegExp, in an array')
    return value
  })
}

function slices(text: string): string[] {
  const parts = []
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + SLICE_UNITS
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++
    parts.push(text.slice(start, end))
  }
  return parts
}
