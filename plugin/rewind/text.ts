// Small pieces of the plain text that commands print. Whatever came from a file, a user or a model goes through `shown`.
import type { Checkpoint, Skipped, SkipReason } from '../core/wire.js'
import { native } from '../core/native.js'

export const SHORT_ID_LENGTH = 8
const MAX_NAMES = 20

export const shown = (text: string): string => native.escapeText(text)
export const shortId = (id: string): string => id.slice(0, SHORT_ID_LENGTH)
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`
export const withReason = ({ path, reason }: Skipped): string => `${path} (${reason})`

/** A heading and the first names under it, or nothing if there are none. */
export function section(heading: string, names: readonly string[]): string[] {
  if (names.length === 0) return []
  const more = names.length - MAX_NAMES
  return [
    `${heading}:`,
    ...names.slice(0, MAX_NAMES).map(name => `  ${shown(name)}`),
    ...(more > 0 ? [`  … and ${more} more`] : []),
  ]
}

export function turnAndStep({ turn, step }: Checkpoint): string {
  return turn === undefined ? 'session start' : `turn ${turn} step ${step}`
}

const EXPECTED: readonly SkipReason[] = ['ignored', 'excluded', 'protected', 'generated', 'history', 'checkout']

/** Left out against the user's wishes, unlike what their rules name and what no restore should touch. */
export const isSurprise = ({ reason }: Skipped): boolean => !EXPECTED.includes(reason)
