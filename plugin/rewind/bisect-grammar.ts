// What follows `/rewind bisect`: options, then a command whose words may be quoted. No shell reads it.
import { codedError } from '../core/errors.js'

export interface BisectOptions {
  command: string[]
  good?: string | undefined
  bad?: string | undefined
  include?: string[] | undefined
  cwd?: string | undefined
  timeoutMs?: number | undefined
  network?: boolean | undefined
}

const FORM =
  '/rewind bisect [--good ID] [--bad ID] [--include PATH]… [--cwd DIR] [--timeout-ms N] [--network] <command>'
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"])+/gs
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"/gs
const SHELL_OPERATOR = /^(?:&&?|\|\|?|;|<|\d?>>?(?:&\d)?)$/

const usage = (cause = ''): Error => codedError('USAGE', `${cause}usage: ${FORM}`)

export function parseBisect(text: string): BisectOptions {
  const words = splitWords(text)
  const options: BisectOptions = { command: words }
  while (words[0]?.startsWith('--')) {
    const [, flag, attached] = /^([^=]*)(?:=(.*))?$/s.exec(words.shift()!)!
    if (flag === '--') break
    const value = (): string => attached ?? words.shift() ?? ''
    if (flag === '--good') options.good = value()
    else if (flag === '--bad') options.bad = value()
    else if (flag === '--include') (options.include ??= []).push(value())
    else if (flag === '--cwd') options.cwd = value()
    else if (flag === '--timeout-ms') options.timeoutMs = Number(value())
    else if (flag === '--network' && attached === undefined) options.network = true
    else throw usage(`unknown option ${flag}; `)
  }
  const { timeoutMs = 1 } = options
  if (words.length === 0 || !Number.isSafeInteger(timeoutMs) || timeoutMs < 1) throw usage()
  return options
}

function splitWords(text: string): string[] {
  const written: string[] = text.match(WORD) ?? []
  if (text.replace(WORD, '').trim() !== '') throw usage('a quote is not closed; ')
  // Passed on as an argument, `&&` would silently drop the rest of the user's check.
  const operator = written.find(word => SHELL_OPERATOR.test(word))
  if (operator) throw usage(`no shell reads the command, so ${operator} needs one: sh -c '…'; `)
  return written.map(word =>
    word.replace(QUOTED, (_, single?: string, double?: string) => single ?? double!.replace(/\\(["\\])/g, '$1')),
  )
}
