// The few words of a prompt or a tool call that a checkpoint keeps, so that a person can recognise it.
import { callText } from '../core/call.js'
import { stringify } from '../core/json-text.js'
import { TELLING_ARGUMENTS } from '../host/vocabulary.js'
import { redact } from '../redact.js'

const KEPT_CHARACTERS = 160
/** Far more than is kept, so that a secret which begins in the excerpt is seen whole. */
const SCANNED_CHARACTERS = 16_384

export function excerpt(text: string): string {
  const knownValues = callText('secretValues', null)
  const safe = redact(text.slice(0, SCANNED_CHARACTERS), { knownValues }).text
  const line = safe.replace(/\s+/g, ' ').trim()
  return (line.length > KEPT_CHARACTERS ? `${line.slice(0, KEPT_CHARACTERS - 1)}…` : line).toWellFormed()
}

/** The argument that says most about a call, such as its path or its command. */
export function gistOf(input: unknown): string {
  const fields = (input ?? {}) as Record<string, unknown>
  return TELLING_ARGUMENTS.map(key => fields[key]).find(value => typeof value === 'string') ?? stringify(fields)
}
