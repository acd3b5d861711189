// Loads the corpora and scores a redactor on them. The tests and the benchmark share it.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { fixtures } from '../support/files.ts'
import { corpus as moreToolOutput } from './more-tool-output/corpus.ts'
import type { Corpus } from './templates.ts'
import { corpus as toolOutput } from './tool-output/corpus.ts'

export interface Row {
  /** `benign` for a line that must stay as it is. */
  kind: string
  text: string
  secret?: string
  /** Starts with `hard:` if the secret is disguised. */
  context?: string
}

export const generators = join(fixtures, 'redact')

export function firstCorpus(seed: number): Row[] {
  const lines = execFileSync(process.execPath, [join(generators, 'secret-corpus.mjs'), String(seed)], {
    encoding: 'utf8',
  })
  return lines
    .trim()
    .split('\n')
    .map(line => JSON.parse(line) as Row)
}

/** Harmless texts have several lines, so that the rules see their structure. */
export function rowsOf({ secrets, harmless }: Corpus): Row[] {
  return [
    ...secrets.map(({ name, text, secret }) => ({ kind: name, text, secret })),
    ...harmless.map(({ text }) => ({ kind: 'benign', text })),
  ]
}

export const thirdCorpus = (seed: number): Row[] => rowsOf(toolOutput(seed))
export const fourthCorpus = (seed: number): Row[] => rowsOf(moreToolOutput(seed))

/** Of the lines that are not blank, how many there are and how many a redactor changed. */
export function changedLines(text: string, output: string): { lines: number; changed: number } {
  const kept = new Set(output.split('\n'))
  const lines = text.split('\n').filter(line => line.trim() !== '')
  return { lines: lines.length, changed: lines.filter(line => !kept.has(line)).length }
}

/** A secret leaks if any 12 characters of it in a row survive, or all of a shorter one. */
export function isWrong({ text, secret }: Row, output: string): boolean {
  if (secret === undefined) return output !== text
  const length = Math.min(12, secret.length)
  return Array.from({ length: secret.length - length + 1 }, (_, at) => secret.slice(at, at + length)).some(part =>
    output.includes(part),
  )
}

export function groupOf(row: Row): 'plain' | 'disguised' | 'harmless' {
  if (row.secret === undefined) return 'harmless'
  return row.context?.startsWith('hard:') ? 'disguised' : 'plain'
}
