import { execFileSync, spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir, writeFiles } from '../__test__/support/files.ts'
import { git, retakeBin, sealedEnv, tempRepo } from '../__test__/support/programs.ts'
import { ALPHANUMERIC, seeded } from '../__test__/support/random.ts'
import { elapsedMs, peakMegabytes, printTable, takeTurns } from './measure.ts'

const FILES = 8000
const ROUNDS = 5
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('../calc.js')(2, 3), 5))\n"

const random = seeded(1)
const source = (): string =>
  Array.from({ length: 40 }, () => `export const ${random.text(ALPHANUMERIC, 12)} = ${random.below(1e6)}\n`).join('')
const sources = Array.from({ length: FILES }, (_, index) => [`src/${index % 20}/${index % 400}/${index}.js`, source()])
const cwd = tempRepo({ ...Object.fromEntries(sources), 'calc.js': 'module.exports = (a, b) => a - b\n' })
git(cwd, 'repack', '-adq')
writeFiles(cwd, { 'calc.js': 'module.exports = (a, b) => a + b\n', 'test/add.test.js': TEST })

const [options, store] = [{ cwd, env: sealedEnv }, tempDir()]
const command = [process.execPath, '--test', 'test/add.test.js']
const proof = [retakeBin, 'repro', 'run', '--store', store]
const PLAIN = `
  for side in before after; do git worktree add -q --detach "$0/$side" HEAD && cp -R test "$0/$side/" || exit 1; done
  cp calc.js "$0/after/"
  for round in 1 2; do (cd "$0/before" && ! "$@") && (cd "$0/after" && "$@") || exit 1; done
  for side in before after; do git worktree remove --force "$0/$side" || exit 1; done`

const { ours, plain } = await takeTurns(ROUNDS, {
  ours: () => elapsedMs(() => execFileSync(process.execPath, [...proof, '--', ...command], options)),
  plain: () => elapsedMs(() => execFileSync('sh', ['-c', PLAIN, tempDir(), ...command], options)),
})
printTable(
  ['Repository', 'A whole proof, ms', 'Plain script, ms', 'Ratio', 'Target'],
  [[`${FILES} files, median of ${ROUNDS}`, ours, plain, ours / plain, '≤ 1.5']],
)

const floods = {
  'Lines of a test log': 'yes "ok 12 - parses a header (0.41 ms) src/http/header.test.js:88"',
  'One line with no end': 'yes "no end " | tr -d "\\n"',
}
const rows = []
for (const [name, flood] of Object.entries(floods)) {
  const noisy = {
    cwd: tempRepo({ 'check.sh': `${flood} | head -c 1000000000; echo; echo broken; exit 1\n` }),
    env: sealedEnv,
  }
  const args = [...proof, '--stage', 'reproduce', '--repeat', '1', '--expect-failure', 'broken', '--', 'sh', 'check.sh']
  let peak = 0
  const took = await elapsedMs(() => (peak = peakMegabytes(args, noisy)))
  const runId = spawnSync(process.execPath, [retakeBin, 'repro', 'report', '--store', store], noisy)
    .stdout.toString()
    .split(' ')[0]!
  rows.push([
    name,
    took / 1000,
    statSync(join(store, 'runs', runId, 'logs/before-test-1.log')).size / 1e6,
    peak,
    '< 150',
  ])
}
printTable(['1 GB of output', 'Seconds', 'Log, MB', 'Peak memory, MB', 'Target'], rows)
