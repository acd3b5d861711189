import { codedError } from './core/errors.js'
import { escapeLoneSurrogates } from './core/json-text.js'
import { native } from './core/native.js'

/**
 * The canonical spelling of a JSON text: no white space, members in UTF-16 order, and strings and numbers as
 * `JSON.stringify` writes them. Any depth is accepted.
 *
 * @throws `INVALID_JSON`, `DUPLICATE_MEMBER`, or `NON_LOSSLESS_NUMBER` for a number that reads as -0 or as infinite.
 */
export function canonicalJson(jsonText: string): string {
  return native.canonicalJson(checked(jsonText))
}

/** `sha256:` and the hex SHA-256 of the text's {@link canonicalJson}. It throws as that does. */
export function fingerprint(jsonText: string): string {
  return native.fingerprint(checked(jsonText))
}

function checked(jsonText: unknown): string {
  if (typeof jsonText === 'string') return escapeLoneSurrogates(jsonText)
  throw codedError('INVALID_ARGUMENT', 'jsonText must be a string of JSON; pass JSON.stringify(value) for a value')
}
