// Checkpoints, beside shadow git and dsh-checkpoint-rewind's git provider.
import { randomBytes } from 'node:crypto'
import { appendFileSync, cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { tempDir } from '../__test__/support/files.ts'
import { startHeadless } from '../__test__/support/headless-driver.ts'
import { createHost } from '../__test__/support/host.ts'
import { git, retakeBin, sealedEnv } from '../__test__/support/programs.ts'
import { seeded } from '../__test__/support/random.ts'
import { call } from '../__test__/support/scripted-model.ts'
import { elapsedMs, longestStallMs, median, peakMegabytes, printTable, takeTurns } from './measure.ts'

Object.assign(process.env, sealedEnv)
const { openWorkspace } = (await import(
  new URL('../dist/index.js', import.meta.url).href
)) as typeof import('../plugin/index.js')
const { Store } = (await import(
  new URL('../dist/checkpoint/store.js', import.meta.url).href
)) as typeof import('../plugin/checkpoint/store.js')
const peerFolder = dirname(createRequire(import.meta.url).resolve('dsh-checkpoint-rewind'))
const { makeGitProvider } = await import(pathToFileURL(join(peerFolder, 'lib/providers/git.mjs')).href)

const [SMALL, LARGE, HUGE] = [8_000, 80_000, 500_000]
const STEPS = 20
/** Git's time to fill one pack grows with the square of its files. */
const PACKAGES_PER_PACK = 20

interface Contender {
  /** Forgets every checkpoint. */
  reset(): unknown
  capture(): unknown
  /** To the last capture, after saving what it replaces. */
  restore(): unknown
}

const pathOf = (index: number): string =>
  join(`pkg${Math.floor(index / 1000)}`, `mod${Math.floor(index / 20) % 50}`, `file${index}.ts`)

function generate(files: number): string {
  const root = tempDir({ '.gitignore': 'node_modules/\n*.log\n', 'node_modules/dependency/index.js': '' })
  const random = seeded(files)
  for (let index = 0; index < files; index++) {
    const path = join(root, pathOf(index))
    if (index % 20 === 0) mkdirSync(dirname(path), { recursive: true })
    writeFileSync(
      path,
      Array.from(
        { length: 5 + random.below(100) },
        (_, line) => `export const v${line} = ${random.below(2 ** 31)}\n`,
      ).join(''),
    )
  }
  git(root, 'init', '-q')
  // Packs, as in a clone, instead of a loose object for each file.
  const names = readdirSync(root).filter(name => name !== '.git' && name !== 'node_modules')
  while (names.length > 0)
    git(root, '-c', 'core.bigFileThreshold=1', '-c', 'core.compression=1', 'add', ...names.splice(0, PACKAGES_PER_PACK))
  git(root, 'commit', '-qm', 'generated')
  return root
}

async function ours(root: string): Promise<Contender & { storeDir: string }> {
  const storeDir = tempDir()
  const workspace = await openWorkspace({ root, storeDir })
  let id = ''
  return {
    storeDir,
    reset: () => rmSync(storeDir, { recursive: true }),
    capture: async () => ({ id } = await workspace.capture()),
    restore: () => workspace.restore(id),
  }
}

function shadowGit(root: string): Contender & { copyRepository(): void } {
  let store = ''
  let tree = ''
  const shadow = (...args: string[]): string => git(root, `--git-dir=${store}`, `--work-tree=${root}`, ...args).trim()
  const snapshot = (): string => (shadow('add', '-A'), shadow('write-tree'))
  return {
    reset: () => git(root, 'init', '-q', '--bare', (store = tempDir())),
    copyRepository: () => cpSync(join(root, '.git'), (store = tempDir()), { recursive: true }),
    capture: () => (tree = snapshot()),
    restore: () => (snapshot(), shadow('read-tree', '--reset', '-u', tree)),
  }
}

function oldPlugin(root: string): Contender {
  const provider = makeGitProvider({ gitBin: 'git' })
  const place = { cwd: root, key: root }
  let ref: string | undefined
  const snapshot = (): Promise<{ ref: string } | null> =>
    provider.snapshot(place, { triggerTool: 'bench', previousRef: ref })
  return {
    reset: () => (ref = undefined),
    capture: async () => (ref = (await snapshot())?.ref ?? ref),
    restore: async () => (await snapshot(), provider.restore(place, ref)),
  }
}

/** The three operations, each timed for every contender in turn on the same tree. */
async function race<Name extends string>(
  root: string,
  files: number,
  contenders: Record<Name, Contender>,
  firstRounds: number,
) {
  const ten = Array.from({ length: 10 }, (_, index) => join(root, pathOf(Math.floor(((index + 0.5) * files) / 10))))
  const edit = (paths: string[]): void => paths.forEach(path => appendFileSync(path, '// edited\n'))
  const contents = (): string => ten.map(path => readFileSync(path, 'utf8')).join()
  const each = (rounds: number, measure: (contender: Contender) => Promise<number>): Promise<Record<Name, number>> =>
    takeTurns(
      rounds,
      Object.fromEntries(
        Object.entries<Contender>(contenders).map(([name, it]) => [name, () => measure(it)]),
      ) as Record<Name, () => Promise<number>>,
    )

  const first = await each(firstRounds, it => (it.reset(), elapsedMs(it.capture)))
  const edited = await each(11, async it => (await it.capture(), edit(ten.slice(0, 1)), elapsedMs(it.capture)))
  const restored = await each(5, async it => {
    await it.capture()
    const expected = contents()
    edit(ten)
    const ms = await elapsedMs(it.restore)
    if (contents() !== expected) throw new Error('a contender restored the wrong bytes')
    return ms
  })
  return { 'First capture': first, 'Capture after one edit': edited, 'Restore 10 files, with guard': restored }
}

function diskMegabytes(folder: string): number {
  return (
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
      (sum, path) => sum + lstatSync(join(folder, path)).size,
      0,
    ) / 1e6
  )
}

async function growthMegabytes(root: string): Promise<number> {
  const { capture, storeDir } = await ours(root)
  await capture()
  const before = diskMegabytes(storeDir)
  for (let index = 0; index < 100; index++) {
    appendFileSync(join(root, pathOf(index * 79)), '// edited\n')
    await capture()
  }
  return diskMegabytes(storeDir) - before
}

/** From one model request to the next in the real host, with a call that appends a line between them. */
async function stepMs(
  root: string,
  { row = {}, modelMs = 0, turns = 5 } = {},
): Promise<Record<'bundled' | 'plain', number>> {
  const requested: number[] = []
  const host = await createHost(async () => {
    host.model.requests.length = 0
    if (requested.push(performance.now()) > STEPS) return 'done'
    if (modelMs > 0) await pause(modelMs)
    return call('bash', { command: `echo // edited >> ${pathOf(0)}`, description: 'Edit a file' })
  })
  const bundled = await startHeadless(host, { patch: [{ id: 'checkpoint-rewind', ...row }] })
  const plain = await startHeadless(host, { patch: [{ id: 'checkpoint-rewind', disabled: true }] })
  const turnIn = (driver: typeof plain) => async (): Promise<number> => {
    requested.length = 0
    await driver.prompt(await driver.openSession(root), 'Edit the file again and again.')
    if (requested.length !== STEPS + 1) throw new Error('the turn did not take all its steps')
    return median(requested.slice(1).map((time, step) => time - requested[step]!))
  }
  try {
    return await takeTurns(turns, { bundled: turnIn(bundled), plain: turnIn(plain) })
  } finally {
    await Promise.all([bundled.stop(), plain.stop()])
    await host.close()
  }
}

/** The most that checkpoints add to a step with no watcher, over models that answer at several points of a scan. */
async function unwatchedWaitMs(root: string): Promise<Record<'wait' | 'scan', number>> {
  // The one setting that turns the watcher off.
  const config = { verifyByHash: true }
  const workspace = await openWorkspace({ root, storeDir: tempDir(), ...config })
  await workspace.capture()
  const { scan } = await takeTurns(5, { scan: () => elapsedMs(() => workspace.capture()) })
  let wait = 0
  for (const share of [0, 0.5, 1.5]) {
    const { bundled, plain } = await stepMs(root, { row: { config }, modelMs: share * scan, turns: 3 })
    wait = Math.max(wait, bundled - plain)
  }
  return { wait, scan }
}

/** The capture that the host takes before a tool call, beside shadow git's. */
async function hostCaptureMs(root: string): Promise<Record<'ours' | 'shadow', number>> {
  const store = new Store({ root, snapshotDir: tempDir() })
  const capture = { label: { kind: 'mutation' } } as const
  const inHost = async (): Promise<unknown> =>
    (await store.call('captureInHost', { capture, look: { waitedMs: 0 } })).captured.tree
  const shadow = shadowGit(root)
  // Its own first capture would write half a million loose objects.
  shadow.copyRepository()
  await inHost()
  const afterOneEdit = (take: () => unknown) => async (): Promise<number> => {
    const before = await take()
    appendFileSync(join(root, pathOf(HUGE / 2)), '// edited\n')
    let after: unknown
    const ms = await elapsedMs(async () => (after = await take()))
    if (after === before) throw new Error('a contender missed the edit')
    return ms
  }
  const ms = await takeTurns(5, { ours: afterOneEdit(inHost), shadow: afterOneEdit(shadow.capture) })
  await store.call('releaseWatches', null)
  return ms
}

const captureMegabytes = (root: string): number =>
  peakMegabytes([retakeBin, 'checkpoint', 'create', '--workspace', root, '--store', tempDir()])

const [smallRoot, largeRoot] = [generate(SMALL), generate(LARGE)]
// Git reads again any file as new as its index.
await pause(1100)
git(smallRoot, 'status', '--porcelain')

const small = await race(
  smallRoot,
  SMALL,
  { ours: await ours(smallRoot), shadow: shadowGit(smallRoot), old: oldPlugin(smallRoot) },
  5,
)
const onLarge = await ours(largeRoot)
const large = await race(largeRoot, LARGE, { ours: onLarge }, 5)
onLarge.reset()
const stall = await longestStallMs(async () => {
  await onLarge.capture()
  await appendFile(join(largeRoot, pathOf(0)), '// edited\n')
  await onLarge.restore()
})
const memory = captureMegabytes(smallRoot)
const [oneFile, largerFile] = [30e6, 100e6].map(bytes => captureMegabytes(tempDir({ large: randomBytes(bytes) })))
const growth = await growthMegabytes(smallRoot)

const [smallStep, largeStep] = [await stepMs(smallRoot), await stepMs(largeRoot)]
const unwatched = await unwatchedWaitMs(largeRoot)
const huge = await hostCaptureMs(generate(HUGE))

const operations = Object.keys(small) as (keyof typeof small)[]
printTable(
  ['Median ms', 'dsh-retake, 8,000 files', 'Shadow git', '0.6.15, git provider', 'dsh-retake, 80,000 files'],
  operations.map(name => [name, small[name].ours, small[name].shadow, small[name].old, large[name].ours]),
)

printTable(
  ['Median ms, in the host', 'dsh-retake', 'Compared with'],
  [
    ['A step, 8,000 files; without checkpoints', smallStep.bundled, smallStep.plain],
    ['A step, 80,000 files; without checkpoints', largeStep.bundled, largeStep.plain],
    ['The wait of a step with no watcher, 80,000 files; one scan', unwatched.wait, unwatched.scan],
    ['Capture after one edit, 500,000 files; shadow git', huge.ours, huge.shadow],
  ],
)

const [first, edited, restored] = [
  small['First capture'],
  small['Capture after one edit'],
  small['Restore 10 files, with guard'],
]
const atMost = (what: string, value: number, limit: number): (string | number)[] => [
  what,
  value,
  `≤ ${limit}`,
  value <= limit ? 'yes' : 'no',
]
const speedUp = restored.old / restored.ours
printTable(
  ['Measure', 'Result', 'Target', 'Met'],
  [
    atMost('Capture after one edit ÷ shadow git', edited.ours / edited.shadow, 0.5),
    atMost('A step on 80,000 files ÷ without checkpoints', largeStep.bundled / largeStep.plain, 2),
    atMost('The wait of a step with no watcher ÷ one scan', unwatched.wait / unwatched.scan, 1.25),
    atMost('Capture in the host, 500,000 files ÷ shadow git', huge.ours / huge.shadow, 0.05),
    atMost('First capture ÷ shadow git', first.ours / first.shadow, 0.4),
    atMost('First capture, peak MB of the whole process', memory, 200),
    atMost('Peak memory: a file of 100 MB ÷ one of 30 MB', largerFile! / oneFile!, 1.1),
    ['Restore: times faster than 0.6.15', speedUp, '≥ 15', speedUp >= 15 ? 'yes' : 'no'],
    atMost('MB added by 100 captures of one edit each', growth, 3),
    ...operations.map(name =>
      atMost(`${name}: 80,000 ÷ 8,000 files`, large[name].ours / small[name].ours, LARGE / SMALL),
    ),
    atMost('Longest event loop stall, ms', stall, 10),
  ],
)
