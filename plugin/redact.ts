import { codedError } from './core/errors.js'
import { native } from './core/native.js'
import type { RedactOptions } from './core/wire.js'

/** Small enough for the core's copy to stay in the processor's cache. */
const SLICE_UNITS = 1 << 14

const MARK = '[REDACTED]'
/** By the core's `Encoding`: the mark itself, and as it stands in UTF-16 that was read as 8-bit text. */
const MARKS = [MARK, MARK.replace(/./g, '$&\0'), MARK.replace(/./g, '\0$&')]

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
  let copied = 0
  for (let at = 0; at < edges.length; at += 3) {
    redacted += text.slice(copied, edges[at]) + MARKS[edges[at + 2]!]
    copied = edges[at + 1]!
  }
  return { text: redacted + text.slice(copied), count: edges.length / 3 }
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
