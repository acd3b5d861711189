// Small pieces of the plain text that commands print. Whatever came from a file, a user or a model goes through `shown`.
import type { Checkpoint, Skipped, SkipReason, ToolCall } from '../core/wire.js'
import { native } from '../core/native.js'

export const SHORT_ID_LENGTH = 8
const MAX_NAMES = 20
const MAX_CALLS = 3
const MINUTE_MS = 60_000

export const shown = (text: string): string => native.escapeText(text)
export const shortId = (id: string): string => id.slice(0, SHORT_ID_LENGTH)
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`
export const withReason = ({ path, reason }: Skipped): string => `${path} (${reason})`
export const evictedText = (count: number): string => `${plural(count, 'large file')} no longer held`
const callText = ({ name, summary }: ToolCall): string => (summary ? `${name} ${summary}` : name)

/** The last calls: any before them that were merged into the same checkpoint changed nothing. */
export function callsText(calls: readonly ToolCall[]): string {
  const earlier = calls.length - MAX_CALLS
  return [...(earlier > 0 ? [plural(earlier, 'earlier call')] : []), ...calls.slice(-MAX_CALLS).map(callText)].join(
    '; ',
  )
}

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

export function skippedSection(skipped: readonly Skipped[], gone: readonly Skipped[] = []): string[] {
  const isGone = new Set(gone.map(({ path }) => path))
  const present = skipped
    .filter(({ path }) => !isGone.has(path))
    .toSorted((a, b) => Number(isSurprise(b)) - Number(isSurprise(a)))
  const isPassedOver = ({ reason }: Skipped): boolean => reason === 'in-use' || reason === 'checkout'
  const [passedOver, unheld] = [present.filter(isPassedOver), present.filter(path => !isPassedOver(path))]
  return [
    ...section(
      `WARNING: ${gone.length} path(s) are gone and not in the checkpoint, so it cannot bring them back`,
      gone.map(withReason),
    ),
    ...section(
      `${unheld.length} path(s) are not in the checkpoint, and a restore leaves them alone`,
      unheld.map(withReason),
    ),
    ...section(
      'left alone; stop the program that has a database open, or name a clone with --files',
      passedOver.map(withReason),
    ),
  ]
}

export function localTime(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * MINUTE_MS)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ')
  const minutes = Math.floor((Date.now() - time) / MINUTE_MS)
  if (minutes >= 60) return local
  return `${local} (${minutes < 1 ? 'just now' : `${minutes} min ago`})`
}
