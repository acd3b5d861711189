// Turns hunks into the rows of a table, in either layout.
import type { Hunk } from '../../core/wire.js'

export interface Line {
  kind: 'same' | 'removed' | 'added'
  oldNumber?: number
  newNumber?: number
  text: string
  /** The part of `text` that differs from the line it replaces, or that replaces it. */
  edit?: [start: number, end: number]
  lacksLineFeed?: true
}

export type Row = { heading: string } | { line: Line } | { left: Line | undefined; right: Line | undefined }

/** Lines that are alike, or else lines removed and the lines added in their place. */
type Block = { same: Line } | { removed: Line[]; added: Line[] }

export function rowsOf(hunks: readonly Hunk[], split: boolean): Row[] {
  const hideReturns = usesCrlfThroughout(hunks)
  return hunks.flatMap(hunk => [
    { heading: `@@ −${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@` },
    ...blocksOf(hunk, hideReturns).flatMap(split ? sideBySide : unified),
  ])
}

/** Where endings are mixed, or are what changed, a carriage return is worth seeing. */
function usesCrlfThroughout(hunks: readonly Hunk[]): boolean {
  return hunks.every(({ lines }) =>
    lines.every((line, at) => line.endsWith('\r') || line.startsWith('\\') || lines[at + 1]?.startsWith('\\')),
  )
}

function blocksOf({ oldStart, newStart, lines }: Hunk, hideReturns: boolean): Block[] {
  const blocks: Block[] = []
  let [oldNumber, newNumber] = [oldStart, newStart]
  for (const [at, raw] of lines.entries()) {
    if (raw.startsWith('\\')) continue
    const lacksLineFeed = lines[at + 1]?.startsWith('\\')
    const content = {
      text: raw.slice(1, hideReturns && !lacksLineFeed ? -1 : undefined),
      ...(lacksLineFeed && { lacksLineFeed }),
    }
    if (raw.startsWith(' ')) {
      blocks.push({ same: { kind: 'same', oldNumber: oldNumber++, newNumber: newNumber++, ...content } })
      continue
    }
    let block = blocks.at(-1)
    if (!block || 'same' in block) blocks.push((block = { removed: [], added: [] }))
    if (raw.startsWith('-')) block.removed.push({ kind: 'removed', oldNumber: oldNumber++, ...content })
    else block.added.push({ kind: 'added', newNumber: newNumber++, ...content })
  }
  for (const block of blocks) {
    if ('same' in block || block.removed.length !== block.added.length) continue
    block.removed.forEach((line, at) => markEdit(line, block.added[at]!))
  }
  return blocks
}

const wordsOf = ({ text }: Line): string[] => text.match(/\w+|.\p{M}*/gsu) ?? []

/** Marks what lies between the words that two lines share at their start and end, if they share enough. */
function markEdit(before: Line, after: Line): void {
  const [a, b] = [wordsOf(before), wordsOf(after)]
  const shortest = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < shortest && a[head] === b[head]) head++
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  const [start, end] = [a.slice(0, head).join(''), a.slice(a.length - tail).join('')]
  if ((start + end).trim().length * 4 < Math.min(before.text.length, after.text.length)) return
  for (const line of [before, after]) line.edit = [start.length, line.text.length - end.length]
}

function unified(block: Block): Row[] {
  return ('same' in block ? [block.same] : block.removed.concat(block.added)).map(line => ({ line }))
}

function sideBySide(block: Block): Row[] {
  if ('same' in block) return [{ left: block.same, right: block.same }]
  const { removed, added } = block
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, at) => ({
    left: removed[at],
    right: added[at],
  }))
}
