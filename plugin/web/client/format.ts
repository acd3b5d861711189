import type { Messages } from './messages/en.js'

/** Characters that would hide or reorder the text around them: controls but tab, direction marks, zero widths. */
const INVISIBLE = /(?!\t)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff]/gu

const NAMES: Record<string, string> = { '\r': 'CR', '\n': 'LF', '\x1b': 'ESC', '\ufeff': 'BOM' }

export function visible(text: string): string {
  return text.replace(
    INVISIBLE,
    character => `‹${NAMES[character] ?? `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`}›`,
  )
}

/** The store spells a byte that is not UTF-8 as NUL and two hex digits. */
export const visiblePath = (path: string): string => visible(path.replaceAll('\0', '\\x'))

export const oneLine = (text: string): string => visible(text.replace(/\s+/g, ' ').trim())

export const shortId = (id: string): string => id.slice(0, 8)

const TIME_STYLES = {
  clock: { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' },
  day: { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' },
  full: { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' },
} satisfies Record<string, Intl.DateTimeFormatOptions>

// Making a formatter costs far more than using one, and a timeline formats a thousand times.
const formatters = new Map<string, Intl.DateTimeFormat>()

export function formatTime(time: number, style: keyof typeof TIME_STYLES, { language }: Messages): string {
  const key = `${language} ${style}`
  if (!formatters.has(key)) formatters.set(key, new Intl.DateTimeFormat(language, TIME_STYLES[style]))
  return formatters.get(key)!.format(time)
}
