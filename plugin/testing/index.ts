// Runs an agent from a cassette inside a test. It depends on no test runner: a failed replay is a rejected promise.
import { cp, mkdir, mkdtemp, readFile, realpath, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { codedError } from '../core/errors.js'
import { native } from '../core/native.js'
import type { Departure, ErrorCode, ReplaySettings, RunFailure, RunOutcome } from '../core/wire.js'
import { changesSince, survey, type ChangedFile } from './changes.js'
import { findHost, launch, type Finished } from './launch.js'
import type { Observed, ToolCall } from './observer.js'
import { findPlugin } from './plugins.js'
import { commitAll, withoutGitSettings } from './repository.js'

export type { ChangedFile, Departure, ToolCall }

export interface AgentOptions extends Omit<ReplaySettings, 'mode' | 'file'> {
  cassette: string | URL
  /** A folder, of which the agent gets a temporary copy. Default: an empty one. */
  fixture?: string | URL
  task: string
  /** Default: the variable `RETAKE_MODE`, or else replay. */
  mode?: 'replay' | 'record' | 'auto' | 'update'
  /** Bundles to load as the host would: folders, such as `'.'` for the package under test, or installed packages. */
  plugins?: readonly (string | URL)[]
  /** Makes the copy a git repository with one commit, the same on every machine. */
  git?: boolean
  /** Prepares the copy, after `git` and before the agent starts. What it does is not among the `changedFiles`. */
  setup?: (workspace: string) => unknown
  /** The host's program, or its command as an argv. Default: `RETAKE_DSH`, or else the project's own DSH, or else `dsh` on PATH. */
  dsh?: string | readonly string[]
  /** Entries of a `--patch` file, such as the row of a plugin under test. */
  patch?: object[]
  /** Laid over the host's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>
  /** Leaves the copy in place, for the caller to look at and remove. */
  keepWorkspace?: boolean
  signal?: AbortSignal
}

export interface AgentRun {
  /** The agent's last words. */
  answer: string
  /** Those of subagents too, in the order in which they began. */
  toolCalls: ToolCall[]
  /** In order of path. */
  changedFiles: ChangedFile[]
  /** Each drift of a loose match, each change that an update accepted, and each redaction in a new recording. */
  warnings: string[]
  /** Where the copy was, or still is with `keepWorkspace`. */
  workspace: string
}

/** The cassette's tool calls are executed, under the host's sandbox. */
export async function runAgent(options: AgentOptions): Promise<AgentRun> {
  const {
    cassette,
    fixture,
    task,
    mode = process.env.RETAKE_MODE || 'replay',
    patch = [],
    env,
    keepWorkspace,
    signal,
    ...rest
  } = options
  const { dsh = process.env.RETAKE_DSH || undefined, plugins = [], git, setup, liveFrom, ...settings } = rest
  const config = { ...settings, showDiff: settings.showDiff ?? Boolean(process.stderr.isTTY && !process.env.CI) }
  const verb = new Map([
    ['replay', ['replay']],
    ['record', ['record']],
    ['auto', ['replay', '--auto']],
    ['update', ['replay', '--update']],
  ]).get(mode)
  if (!verb) throw codedError('INVALID_ARGUMENT', `the mode must be replay, record, auto or update, not "${mode}"`)
  if (typeof task !== 'string' || !task.trim())
    throw codedError('INVALID_ARGUMENT', 'task must be the prompt to give the agent')
  if (dsh !== undefined && !isCommand([dsh].flat()))
    throw codedError('INVALID_ARGUMENT', 'dsh must be a program, or a command as an array of strings')
  if (!Array.isArray(plugins) || !plugins.every(named => named instanceof URL || (named && typeof named === 'string')))
    throw codedError('INVALID_ARGUMENT', "plugins must be an array of folders or package names, such as ['.']")
  if (setup !== undefined && typeof setup !== 'function')
    throw codedError('INVALID_ARGUMENT', 'setup must be a function')
  const goesLive = liveFrom !== undefined && liveFrom !== null
  if (goesLive && (!Number.isInteger(liveFrom) || liveFrom < 1 || mode === 'record' || mode === 'auto'))
    throw codedError('INVALID_ARGUMENT', 'liveFrom must be a step, counted from 1, and the mode replay or update')
  if (goesLive) verb.push('--live-from', String(liveFrom))
  const found = await Promise.all(plugins.map(findPlugin))
  const bundles = [...new Map(found.map(plugin => [plugin.name, plugin])).values()].filter(
    ({ name }) => name !== 'dsh-retake',
  )
  const file = pathOf('cassette', cassette)
  const source = fixture === undefined ? undefined : await folderAt(pathOf('fixture', fixture))

  const root = await realpath(await mkdtemp(join(tmpdir(), 'retake-agent-')))
  const [workspace, home] = [join(root, 'workspace'), join(root, 'dsh-home')]
  try {
    // A fixture's own `.git` may point at the developer's repository, in which nothing must be committed.
    const filter = (path: string): boolean => !git || path !== join(source!, '.git')
    await (source ? cp(source, workspace, { recursive: true, verbatimSymlinks: true, filter }) : mkdir(workspace))
    if (git) await commitAll(workspace, signal)
    await setup?.(workspace)
    const before = await survey(workspace)
    const log = join(home, 'tool-calls.json')
    const outcomeFile = join(home, 'outcome.json')
    const patched = [...bundles.flatMap(plugin => plugin.rows), ...idsIn(patch)]
    const observer = {
      id: 'retake-observer',
      name: new URL('observer.js', import.meta.url).href,
      config: { log, rows: patched, plugins: bundles },
    }
    // The package's own row only carries the web tab.
    const rows = [
      { id: 'dsh-retake', disabled: true },
      { id: 'retake-watchdog', config: { rows: patched } },
      ...patch,
      { id: 'tape', config },
      { insert: [observer] },
    ]
    const finished = await launch({
      host: findHost(dsh),
      args: [...verb, file, '--outcome', outcomeFile],
      task,
      rows,
      plugins: bundles,
      workspace,
      home,
      env: { ...(git && withoutGitSettings()), ...env },
      signal,
    })
    // A host that did not boot has left no log, and says why itself.
    const observed = await readIfWritten<Observed>(log)
    const { failure, warnings = [], isUnchanged } = await readIfWritten<RunOutcome>(outcomeFile)
    if (observed.failures?.length)
      throw codedError('ROW_FAILED', `${observed.failures.join(', and ')}\n${finished.stderr}`.trimEnd())
    if (failure) throw refusal(failure, finished, file)
    if (!observed.toolCalls)
      throw codedError('ROW_FAILED', `the row that lists the tool calls did not load\n${finished.stderr}`.trimEnd())
    // Tests seldom look at their warnings, and an update must show what it has accepted.
    if ((mode === 'update' || goesLive) && !isUnchanged)
      process.stderr.write(
        native.escapeLines([...warnings, `updated ${file}`].map(line => `retake: ${line}\n`).join('')),
      )
    const run = {
      answer: finished.stdout.replace(/\n$/, ''),
      toolCalls: observed.toolCalls,
      changedFiles: await changesSince(before, workspace),
      warnings,
      workspace,
    }
    if (finished.status === 0) return run
    // Test runners print an error's enumerable members, and the run holds unredacted results.
    const error = codedError('AGENT_FAILED', `the agent's run ended in failure:\n${finished.stderr}`)
    throw Object.defineProperty(error, 'details', { value: run, enumerable: false })
  } finally {
    await rm(keepWorkspace ? home : root, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** The rows that a patch adds or changes. A test of a plugin must not pass without it. */
function idsIn(patch: { id?: string; insert?: object[] }[]): string[] {
  return patch.flatMap(({ id, insert = [] }) => [...(id === undefined ? [] : [id]), ...idsIn(insert)])
}

const isCommand = (argv: unknown[]): boolean => Boolean(argv[0]) && argv.every(word => typeof word === 'string')

async function readIfWritten<T>(file: string): Promise<Partial<T>> {
  return JSON.parse(await readFile(file, 'utf8').catch(() => '{}'))
}

function refusal(failure: RunFailure, { stderr }: Finished, file: string): Error {
  const [code, message] = [failure.code as ErrorCode, native.escapeText(failure.message)]
  switch (code) {
    case 'CASSETTE_MISSING':
      return codedError(
        code,
        `there is no cassette at ${file}; to record it, run this test with RETAKE_MODE=auto and DEEPSEEK_API_KEY set, and CI unset`,
      )
    case 'SPAWN_FAILED':
      return codedError(
        'CASSETTE_NO_HOST',
        `${message}; put dsh on PATH, or name it in the option dsh or the variable RETAKE_DSH`,
      )
    // A host that never reached the cassette, or did not finish with it, has said why.
    case 'CASSETTE_NO_HOST':
    case 'CASSETTE_INCOMPLETE':
      return codedError(code, `${file}: ${message}\n${stderr}`.trimEnd())
    default: {
      const error = codedError(code, `${file}: ${message}\n${native.escapeLines(failure.more ?? '')}`.trimEnd())
      return failure.details ? Object.assign(error, { details: { cassette: file, ...failure.details } }) : error
    }
  }
}

function pathOf(option: string, path: string | URL): string {
  if (!path) throw codedError('INVALID_ARGUMENT', `${option} must be a path or a file URL`)
  return typeof path === 'string' ? resolve(path) : fileURLToPath(path)
}

async function folderAt(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined)
  if (!found?.isDirectory()) throw codedError('NOT_FOUND', `the fixture ${path} is not a folder`)
  return realpath(path)
}
