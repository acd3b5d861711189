// Small buggy projects, and proofs of them through the command line.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFiles } from '../support/files.ts'
import { git, retake, tempRepo } from '../support/programs.ts'
import { needs, until } from '../support/conditions.ts'

export { until }

export const BUG = 'exports.add = (a, b) => a - b\nexports.double = a => a * 2\n'
export const FIX = BUG.replace('a - b', 'a + b')
export const NODE_TEST = ['node', '--test']
export const suite = (...lines) =>
  [
    "const { test, describe, before } = require('node:test')",
    "const assert = require('node:assert')",
    "const calc = require('../calc.js')",
    ...lines,
    '',
  ].join('\n')
export const ADDS = "test('adds', () => assert.equal(calc.add(2, 3), 5))"
export const DOUBLES = "test('doubles', () => assert.equal(calc.double(2), 4))"

/** `null` removes a file. */
export function edit(cwd, files) {
  for (const [path, content] of Object.entries(files)) {
    if (content === null) rmSync(join(cwd, path), { recursive: true, force: true })
    else writeFiles(cwd, { [path]: content })
  }
  return cwd
}

export const project = (committed, edits = {}) => edit(tempRepo(committed), edits)

/** A committed bug with an uncommitted test and fix, each of which the arguments may override. */
export const calc = (edits = {}, committed = {}) =>
  project(
    {
      'package.json': '{"scripts":{"test":"node --test"}}',
      '.gitignore': 'node_modules/\n',
      'calc.js': BUG,
      'test/double.test.js': suite(DOUBLES),
      ...committed,
    },
    { 'calc.js': FIX, 'test/add.test.js': suite(ADDS), ...edits },
  )

/** A project for runs that need no runner: `check.sh` fails until `state` says `fixed`. */
export const CHECK = ['sh', 'check.sh']
export const EXPECT = ['--expect-failure', 'still broken']
export const plain = (prelude = '', committed = {}) =>
  project(
    { 'check.sh': `${prelude}\ngrep -q fixed state || { echo still broken; exit 1; }\n`, state: 'bug\n', ...committed },
    { state: 'fixed\n' },
  )

/** Each side runs once unless `flags` says otherwise, to keep the suite quick. */
export async function proof(cwd, command = NODE_TEST, flags = [], env = {}) {
  const once = flags.includes('--repeat') ? [] : ['--repeat', '1']
  const { code, stdout, stderr } = await retake(['repro', 'run', '--json', ...once, ...flags, '--', ...command], {
    cwd,
    env,
  })
  assert.ok(stdout, stderr)
  const report = JSON.parse(stdout)
  assert.equal(code, report.verdict === (flags.includes('reproduce') ? 'reproduced' : 'proven') ? 0 : 2)
  return report
}

/** `expected` is a verdict, or the reason of an inconclusive one. */
export function assertOutcome(report, expected) {
  assert.equal(
    report.reason ?? report.verdict,
    expected,
    `${report.reason ?? report.verdict}, not ${expected}: ${report.detail}\n${report.excerpt}`,
  )
  assert.equal(report.verdict === 'inconclusive', 'reason' in report)
  return report
}

export const outcome = async (expected, ...args) => assertOutcome(await proof(...args), expected)

export async function refusal(code, cwd, args, env) {
  const finished = await retake(['repro', ...args], { cwd, env })
  assert.equal(finished.code, 1, finished.stdout)
  assert.match(finished.stderr, new RegExp(`\\b${code}\\b`))
  return finished.stderr
}

export const TWICE = ['--repeat', '2']
export const has = program => needs(program, spawnSync(program, ['--version']).error === undefined)
/** How many tests each run of the command had. */
export const counts = report => report.executions.filter(({ kind }) => kind !== 'setup').map(({ tests }) => tests)

export const read = (...path) => readFileSync(join(...path), 'utf8')
export const worktrees = cwd =>
  git(cwd, 'worktree', 'list', '--porcelain')
    .match(/(?<=^worktree ).*/gm)
    .slice(1)
export const filesIn = folder =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name))
    .sort()

export function link(target, at) {
  mkdirSync(dirname(at), { recursive: true })
  symlinkSync(target, at)
}

/** The process ids that a command has written to `file`, once there are `count`. */
export async function pidsIn(file, count = 1) {
  const pids = () => (existsSync(file) ? read(file).split('\n').slice(0, -1).map(Number) : [])
  await until(() => pids().length >= count)
  return pids()
}

/** A zombie has ended; only its parent has not noticed. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z /.test(read(`/proc/${pid}/stat`))
  } catch {
    return false
  }
}
