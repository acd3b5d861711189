import { execFileSync, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { projectRoot, tempDir, writeFiles } from '../__test__/support/files.ts'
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
  ['Repository', 'A whole proof, ms', 'Plain script, ms', 'Ratio'],
  [[`${FILES} files, median of ${ROUNDS}`, ours, plain, ours / plain]],
)

const prove = (folder: string, argv: string[]): unknown =>
  execFileSync(process.execPath, [...proof, '--', ...argv], { cwd: folder, env: sealedEnv })
const BUG = { 'calc.js': 'module.exports = (a, b) => a - b\n' }
const FIX = { 'calc.js': 'module.exports = (a, b) => a + b\n' }

// The new test joins one of the twelve files, so that file also runs in its original form.
const BUSY = "require('node:test')('works', () => { for (let round = 0; round < 6e8; round++); })\n"
const suite = tempRepo({
  ...BUG,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`test/${at}.test.js`, BUSY])),
})
writeFiles(suite, { ...FIX, 'test/0.test.js': BUSY + TEST })
const wholeSuite = [process.execPath, '--test']
const twelve = await takeTurns(ROUNDS, {
  proof: () => elapsedMs(() => prove(suite, wholeSuite)),
  once: () => elapsedMs(() => execFileSync(process.execPath, wholeSuite.slice(1), { cwd: suite, env: sealedEnv })),
})

// Crates that this project builds anyway, so that they are on the disk.
const DEPENDENCIES = [
  'clap',
  'diffy',
  'gix-glob',
  'globset',
  'quick-xml',
  'rayon',
  'regex',
  'serde_json',
  'sha2',
  'similar',
  'tempfile',
  'thiserror',
  'toml',
  'uuid',
]
const ownManifest = readFileSync(join(projectRoot, 'Cargo.toml'), 'utf8').split('\n')
const listed = ownManifest.filter(line => DEPENDENCIES.includes(line.split(' ')[0]!))
const crate = tempRepo({
  'Cargo.toml': `[package]\nname = "calc"\nedition = "2024"\n[lib]\ndoctest = false\n[dependencies]\n${listed.join('\n')}\n`,
  'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n',
  '.gitignore': 'Cargo.lock\n',
})
writeFiles(crate, {
  'Cargo.lock': readFileSync(join(projectRoot, 'Cargo.lock')),
  'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a + b }\n',
  'tests/add.rs': '#[test]\nfn adds() { assert_eq!(calc::add(2, 3), 5) }\n',
})
const target = tempDir()
const cold = await elapsedMs(() =>
  execFileSync('cargo', ['test', '--offline', '--target-dir', target], { cwd: crate, env: sealedEnv, stdio: 'ignore' }),
)
const built = new Set(readdirSync(join(target, 'debug/.fingerprint')).map(name => name.replace(/-\w+$/, ''))).size - 1
const [first, second] = [
  await elapsedMs(() => prove(crate, ['cargo', 'test'])),
  await elapsedMs(() => prove(crate, ['cargo', 'test'])),
]

const small = tempRepo(BUG)
writeFiles(small, { ...FIX, 'test/add.test.js': TEST })
const measureSmall = async (): Promise<[ms: number, megabytes: number]> => {
  let peak = 0
  return [
    await elapsedMs(() => (peak = peakMegabytes([...proof, '--', ...command], { cwd: small, env: sealedEnv }))),
    peak,
  ]
}
const tidy = await measureSmall()
writeFiles(small, { 'dump.bin': randomBytes(200e6) })
const stray = await measureSmall()

printTable(
  ['Case', 'Measured', 'Compared with', 'Ratio'],
  [
    ['A suite of twelve files, against one run, ms', twelve.proof, twelve.once, twelve.proof / twelve.once],
    [`First proof with ${built} crates, against two cold builds, ms`, first, 2 * cold, first / (2 * cold)],
    ['Second proof, against two cold builds, ms', second, 2 * cold, second / (2 * cold)],
    ['A stray 200 MB file, against none, ms', stray[0], tidy[0], stray[0] / tidy[0]],
    ['The same, peak MB', stray[1], tidy[1], stray[1] / tidy[1]],
  ],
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
  rows.push([name, took / 1000, statSync(join(store, 'runs', runId, 'logs/before-test-1.log')).size / 1e6, peak])
}
printTable(['1 GB of output', 'Seconds', 'Log, MB', 'Peak memory, MB'], rows)
