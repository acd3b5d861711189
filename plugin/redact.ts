import { codedError } from './core/errors.js'
import { native } from './core/native.js'

export interface RedactOptions {
  /** Sources of regular expressions, run with the flags `gi` after the built-in rules. Each match is redacted. */
  patterns?: readonly string[]
  /** Sources of regular expressions. What lies within a match stays, unless it is a known value. */
  allow?: readonly string[]
  /** Values to mask in their plain, escaped, percent-encoded and base64 forms. Those under 8 bytes are ignored. */
  knownValues?: readonly string[]
}

export interface RedactResult {
  /** The text with `[REDACTED]` in place of each secret. */
  text: string
  /** How many marks were written. */
  count: number
}

/** Replaces the secrets in `text`. A pattern that does not compile throws `INVALID_CONFIG`. */
export function redact(text: string, options: RedactOptions = {}): RedactResult {
  if (typeof text !== 'string') throw codedError('INVALID_ARGUMENT', `redact takes a string, not ${typeof text}`)
  const edges = native.findSecrets(text, JSON.stringify(options))
  let redacted = ''
  for (let at = 0; at < edges.length; at += 2) redacted += `${text.slice(edges[at - 1] ?? 0, edges[at])}[REDACTED]`
  return { text: redacted + text.slice(edges.at(-1) ?? 0), count: edges.length / 2 }
}
