// What follows `/rewind` and `/checkpoint`.
import { callText } from '../core/call.js'
import { codedError, type CodedError } from '../core/errors.js'
import type { BisectRequest } from '../core/wire.js'

export type Target = { by: 'id'; prefix: string } | { by: 'latest' } | { by: 'step'; step: number }

/** Which states a rewind brings back. */
export type Scope = 'all' | 'workspace' | 'session' | 'config'

export interface Flags {
  files?: string[]
  exact: boolean
}

export type Command =
  | { verb: 'list' }
  | { verb: 'capture'; note?: string | undefined }
  | ({ verb: 'restore'; scope: Scope; target: Target } & Flags)
  | ({ verb: 'preview'; target: Target } & Flags)
  | { verb: 'undo'; exact: boolean }
  | { verb: 'finish' }
  | { verb: 'bisect'; options: BisectRequest }
  | { verb: 'diff'; from: Target; to: Target }
  | { verb: 'clear'; everywhere: boolean }

const TARGET = '<id | latest | step N>'
const FLAGS = '[--exact | --files a,b]'
export const REWIND_HINT = `[workspace | session | config | preview] ${TARGET} | undo | diff A B | bisect COMMAND | clear`
export const CHECKPOINT_HINT = '[note TEXT] | list | diff A B'

const usage = (form: string): CodedError => codedError('USAGE', `usage: ${form}`)
const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/).filter(Boolean)

/** Each parses the text after its keyword. */
const KEYWORDS = new Map<string, (rest: string) => Command>([
  ['', () => ({ verb: 'list' })],
  ['list', rest => alone(rest, 'list')],
  ['finish', rest => alone(rest, 'finish')],
  ['undo', parseUndo],
  ['clear', parseClear],
  ['bisect', rest => ({ verb: 'bisect', options: callText('parseBisect', rest) })],
  ['diff', rest => parseDiff('/rewind', rest)],
  ['preview', rest => ({ verb: 'preview', ...parseTargetAndFlags(rest, `/rewind preview ${TARGET} ${FLAGS}`) })],
  ...(['all', 'workspace', 'session', 'config'] as const).map(
    scope => [scope, (rest: string) => parseRestore(scope, rest)] as const,
  ),
])

export function parseRewind(input: string): Command {
  const [keyword, rest] = splitKeyword(input)
  return KEYWORDS.get(keyword)?.(rest) ?? parseRestore('all', input)
}

export function parseCheckpoint(input: string): Command {
  const [keyword, rest] = splitKeyword(input)
  if (keyword === '') return { verb: 'capture' }
  if (keyword === 'list' && rest === '') return { verb: 'list' }
  if (keyword === 'diff') return parseDiff('/checkpoint', rest)
  if (keyword !== 'note') return { verb: 'capture', note: input.trim() }
  if (rest === '') throw usage('/checkpoint note <text>')
  return { verb: 'capture', note: rest }
}

function splitKeyword(input: string): [keyword: string, rest: string] {
  const text = input.trim()
  const keyword = /^\S*/.exec(text)![0]
  return [keyword.toLowerCase(), text.slice(keyword.length).trim()]
}

function alone(rest: string, verb: 'list' | 'finish'): Command {
  if (rest !== '') throw usage(`/rewind ${verb}`)
  return { verb }
}

function parseUndo(rest: string): Command {
  if (!['', '--exact'].includes(rest.toLowerCase())) throw usage('/rewind undo [--exact]')
  return { verb: 'undo', exact: rest !== '' }
}

function parseClear(rest: string): Command {
  if (!['', '--all', '-a', 'all'].includes(rest.toLowerCase())) throw usage('/rewind clear [--all]')
  return { verb: 'clear', everywhere: rest !== '' }
}

function parseDiff(command: string, rest: string): Command {
  const [from, to, ...extra] = wordsOf(rest).map(word => parseTarget([word]))
  if (!from || !to || extra.length > 0) throw usage(`${command} diff <id> <id>`)
  return { verb: 'diff', from, to }
}

function parseRestore(scope: Scope, rest: string): Command {
  const restoresFiles = scope === 'all' || scope === 'workspace'
  const form =
    scope === 'all' ? `/rewind ${REWIND_HINT}` : `/rewind ${scope} ${TARGET}${restoresFiles ? ` ${FLAGS}` : ''}`
  const parsed = parseTargetAndFlags(rest, form)
  if (!restoresFiles && (parsed.files || parsed.exact)) throw usage(`${form} (--files and --exact need the workspace)`)
  return { verb: 'restore', scope, ...parsed }
}

function parseTargetAndFlags(text: string, form: string): { target: Target } & Flags {
  const flag = /(?:^|\s)--files(?:=|\s|$)/i.exec(text)
  const words = wordsOf(text.slice(0, flag?.index))
  const target = parseTarget(words.filter(word => word !== '--exact'))
  if (!target) throw usage(form)
  return {
    target,
    exact: words.includes('--exact'),
    ...(flag && { files: parseFiles(text.slice(flag.index + flag[0].length).trim()) }),
  }
}

function parseTarget([first, second, ...extra]: string[]): Target | undefined {
  if (first === undefined || first.startsWith('-') || extra.length > 0) return undefined
  if (first === 'step') return /^0*[1-9]\d*$/.test(second ?? '') ? { by: 'step', step: Number(second) } : undefined
  if (second !== undefined) return undefined
  if (first === 'latest' || first === 'last') return { by: 'latest' }
  // Lists show ids as #1a2b3c4d, and people paste what they see.
  const prefix = first.replace(/^#/, '')
  return prefix === '' ? undefined : { by: 'id', prefix }
}

/** `a,b`, or a JSON array for names that hold a comma or outer spaces. */
function parseFiles(list: string): string[] {
  const files = list.startsWith('["') ? parseJsonNames(list) : list.split(',').map(name => name.trim())
  const named = [...new Set(files.filter(Boolean))]
  if (named.length === 0) throw usage('--files a,b or --files ["a","b"], last on the line')
  return named
}

function parseJsonNames(list: string): string[] {
  try {
    const names = JSON.parse(list) as unknown[]
    return names.every(name => typeof name === 'string') ? names : []
  } catch {
    return []
  }
}
