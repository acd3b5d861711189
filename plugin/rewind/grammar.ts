// What follows `/rewind` and `/checkpoint`.
import { callText } from '../core/call.js'
import { codedError, type CodedError } from '../core/errors.js'
import type { BisectRequest } from '../core/wire.js'

export type Target =
  /** An id, `latest`, `turn N` or a note. */
  | { by: 'name'; name: string }
  | { by: 'step'; step: number }
  /** The turn of this answer. It is how the button under an answer names it. */
  | { by: 'answer'; messageId: string }

/** Which states a rewind brings back. */
export type Scope = 'all' | 'workspace' | 'session' | 'config'

export interface Flags {
  files?: string[]
  exact: boolean
  moveNew?: boolean
}

export type Command =
  | { verb: 'list' }
  | { verb: 'capture'; note?: string | undefined }
  | ({ verb: 'restore'; scope: Scope; target: Target } & Flags)
  | ({ verb: 'preview'; target: Target } & Flags)
  | { verb: 'undo'; exact: boolean; keepConflicts: boolean }
  | { verb: 'takeBack'; target: Target | 'undo' | 'redo'; keepConflicts: boolean }
  | { verb: 'help' }
  | { verb: 'finish' }
  | { verb: 'bisect'; options: BisectRequest }
  | { verb: 'diff'; from: Target; to: Target }
  | { verb: 'clear'; everywhere: boolean }

const TARGET = '<id | latest | turn N | step N | note>'
const FLAGS = '[--move-new | --exact | --files a,b]'
const KEEP_CONFLICTS = '--keep-conflicts'
export const REWIND_HINT = `[workspace | session | preview | revert] ${TARGET} | undo | help`
export const CHECKPOINT_HINT = '[note TEXT] | list | diff A B'

const usage = (form: string): CodedError => codedError('USAGE', `usage: ${form}`)
const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/).filter(Boolean)

/** Each parses the text after its keyword. */
const KEYWORDS = new Map<string, (rest: string) => Command>([
  ['', () => ({ verb: 'list' })],
  ['list', rest => alone(rest, 'list')],
  ['finish', rest => alone(rest, 'finish')],
  ['undo', parseUndo],
  ['revert', parseRevert],
  ...['help', '--help', '-h'].map(word => [word, (): Command => ({ verb: 'help' })] as const),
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
  const words = wordsOf(rest)
  if (words.some(word => word !== '--exact' && word !== KEEP_CONFLICTS))
    throw usage(`/rewind undo [--exact | ${KEEP_CONFLICTS}]`)
  return { verb: 'undo', exact: words.includes('--exact'), keepConflicts: words.includes(KEEP_CONFLICTS) }
}

/** What follows `/undo` or `/redo`. */
export function parseTakeBack(target: 'undo' | 'redo', input: string): Command {
  const words = wordsOf(input)
  if (words.some(word => word !== KEEP_CONFLICTS))
    throw usage(`/${target} [${KEEP_CONFLICTS}]; an earlier turn is taken back with /rewind revert turn N`)
  return { verb: 'takeBack', target, keepConflicts: words.length > 0 }
}

function parseRevert(rest: string): Command {
  const words = wordsOf(rest)
  const target = parseTarget(words.filter(word => word !== KEEP_CONFLICTS))
  if (!target) throw usage(`/rewind revert ${TARGET} [${KEEP_CONFLICTS}]`)
  return { verb: 'takeBack', target, keepConflicts: words.includes(KEEP_CONFLICTS) }
}

function parseClear(rest: string): Command {
  if (!['', '--all', '-a', 'all'].includes(rest.toLowerCase())) throw usage('/rewind clear [--all]')
  return { verb: 'clear', everywhere: rest !== '' }
}

function parseDiff(command: string, rest: string): Command {
  const names = rest.toLowerCase().match(/(?:(?:turn|step)\s+)?\S+/g) ?? []
  const [from, to, ...extra] = names.map(name => parseTarget(wordsOf(name)))
  if (!from || !to || extra.length > 0) throw usage(`${command} diff <id> <id>`)
  return { verb: 'diff', from, to }
}

function parseRestore(scope: Scope, rest: string): Command {
  const restoresFiles = scope === 'all' || scope === 'workspace'
  const form =
    scope === 'all' ? `/rewind ${REWIND_HINT}` : `/rewind ${scope} ${TARGET}${restoresFiles ? ` ${FLAGS}` : ''}`
  const parsed = parseTargetAndFlags(rest, form)
  if (!restoresFiles && (parsed.files || parsed.exact || parsed.moveNew))
    throw usage(`${form} (--files, --move-new and --exact need the workspace)`)
  return { verb: 'restore', scope, ...parsed }
}

function parseTargetAndFlags(text: string, form: string): { target: Target } & Flags {
  const flag = /(?:^|\s)--files(?:=|\s|$)/i.exec(text)
  const words = wordsOf(text.slice(0, flag?.index))
  const target = parseTarget(words.filter(word => word !== '--exact' && word !== '--move-new'))
  if (!target) throw usage(form)
  return {
    target,
    exact: words.includes('--exact'),
    ...(words.includes('--move-new') && { moveNew: true }),
    ...(flag && { files: parseFiles(text.slice(flag.index + flag[0].length).trim()) }),
  }
}

function parseTarget(words: string[]): Target | undefined {
  const [first, second = ''] = words
  if (first === undefined || first === '#' || words.some(word => word.startsWith('-'))) return undefined
  if (first === 'step' && words.length <= 2)
    return /^0*[1-9]\d*$/.test(second) ? { by: 'step', step: Number(second) } : undefined
  if (first === 'answer' && /^[\da-f-]{36}$/.test(second) && words.length === 2)
    return { by: 'answer', messageId: second }
  return { by: 'name', name: words.join(' ') }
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
