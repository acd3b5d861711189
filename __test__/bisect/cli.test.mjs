import assert from 'node:assert/strict'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { test } from 'node:test'
import { linuxOnly, picture, posixOnly, setUp } from '../checkpoint/support.mjs'
import { tempDir, writeFiles } from '../support/files.ts'
import { finished, retake, retakeBin, start } from '../support/programs.ts'
import { until } from '../support/conditions.ts'

const node = code => [process.execPath, '-e', code]
const exitWithState = node('process.exit(Number(fs.readFileSync("state", "utf8").split(" ")[0]))')

/** One checkpoint for each set of edits. */
async function history(edits, options = {}) {
  const project = setUp({}, options.settings)
  const ids = []
  for (const [index, files] of edits.entries()) {
    project.write(files)
    ids.push((await project.store.capture(options.label?.(index))).id)
  }
  const words = (flags, argv) => ['checkpoint', 'bisect', ...project.place, ...flags, '--', ...argv]
  const text = (argv, flags = [], more) => retake(words(flags, argv), more)
  async function bisect(argv, flags = [], more) {
    const { code, stdout, stderr } = await text(argv, ['--json', ...flags], more)
    assert.notEqual(code, 1, stderr)
    const report = JSON.parse(stdout)
    assert.equal(code, report.verdict === 'found' ? 0 : 2)
    return report
  }
  return { ...project, ids, words, text, bisect, yards: () => readdirSync(join(project.snapshotDir, 'bisect')) }
}

const exits = (...codes) => codes.map((code, index) => ({ state: `${code} ${index}` }))

test('it finds the break among 32 checkpoints in 7 runs, rewriting only what differs and never the workspace', async () => {
  const edits = exits(...Array.from({ length: 32 }, (_, index) => Number(index >= 19)))
  Object.assign(edits[0], { 'a/公司.txt': 'a', 'b/b.txt': 'b' })
  const project = await history(edits)
  const before = picture(project.root)
  const report = await project.bisect(exitWithState)
  assert.deepEqual([report.lastGood, report.firstBad, report.runs], [project.ids[18], project.ids[19], 7])
  assert.deepEqual(
    report.trials.map(({ rewritten }) => rewritten),
    [3, 1, 1, 1, 1, 1, 1],
  )
  assert.deepEqual(
    report.trials.slice(0, 2).map(({ id }) => id),
    ['workspace', project.ids[0]],
  )
  assert.deepEqual(
    report.diff.files.flatMap(file => file.hunks[0].lines.filter(line => /^[-+]/.test(line))),
    ['-0 18', '+1 19'],
  )
  assert.deepEqual([picture(project.root), project.yards(), (await project.store.list()).length], [before, [], 32])
})

test('a break since the last checkpoint is the workspace itself, and --good and --bad bound the search', async () => {
  const project = await history(exits(1, 0, 1, 0))
  project.write({ state: '1', added: '' })
  const latest = await project.bisect(exitWithState, ['--good', project.ids[3].slice(0, 8)])
  assert.deepEqual(
    [latest.firstBad, latest.rewind],
    ['workspace', `/rewind workspace ${project.ids[3].slice(0, 8)} --exact`],
  )
  const earlier = await project.bisect(exitWithState, ['--good', project.ids[1], '--bad', project.ids[2]])
  assert.deepEqual([earlier.firstBad, earlier.runs], [project.ids[2], 2])
})

test('an end that contradicts its role gives no answer, and exits 2', async () => {
  for (const [codes, verdict, runs] of [
    [[0, 1, 0], 'never_fails', 1],
    [[1, 0, 1], 'never_passes', 2],
    [[125, 125], 'untestable', 2],
  ]) {
    const report = await (await history(exits(...codes))).bisect(exitWithState)
    assert.deepEqual([report.verdict, report.runs, report.firstBad, report.lastGood], [verdict, runs, null, null])
  }
})

test('the answer names the prompt and every call across untestable states and pruned ones', async () => {
  const label = index => ({
    sessionId: index === 3 ? 'other' : 'main',
    prompt: `prompt ${index}`,
    calls: [{ name: 'edit', summary: `file${index}\u{1b}[2J` }],
  })
  const project = await history(exits(0, 0, 125, 0, 1), { label })
  await project.store.clear({ sessionId: 'other' })
  const { code, stdout } = await project.text(exitWithState)
  const [, good, skipped, , bad] = project.ids.map(id => id.slice(0, 8))
  assert.equal(code, 0)
  assert.ok(
    stdout.startsWith(`The command first fails at checkpoint ${bad}, and last passes at checkpoint ${good}`),
    stdout,
  )
  assert.ok(
    stdout.includes(
      `After checkpoint ${good}:\n  prompt: prompt 1\n  call: edit file1\\u{001b}[2J\n\nAfter checkpoint ${skipped}, which could not be tested:\n  prompt: prompt 2\n`,
    ),
    stdout,
  )
  assert.match(stdout, /gap: 1 checkpoint pruned here[^]*\n-0 1\n[^]*\n\+1 4\n/)
  assert.ok(stdout.includes(`in DSH: /rewind ${good}\nor here: retake checkpoint restore ${good} --workspace `), stdout)
})

test('what one run leaves or spoils does not reach the next, nor does a file from a later state', async () => {
  const project = await history([{ keep: 'whole', n: '0' }, { n: '1' }, { 'late/culprit': '' }, { n: '2' }])
  const check = `const isClean = !fs.existsSync('litter') && fs.readFileSync('keep', 'utf8') === 'whole'
    fs.writeFileSync('litter', ''); fs.writeFileSync('keep', 'spoil')
    process.exit(isClean && !fs.existsSync('late') ? 0 : 1)`
  assert.equal((await project.bisect(node(check))).firstBad, project.ids[2])
})

test('what a run builds in an ignored folder, or does to an included file, does not reach the next', async () => {
  const project = await history([{ 'src/util': '', 'dist/old': '', n: '0' }, { n: '1' }])
  rmSync(project.at('src/util'))
  const { id: broken } = await project.store.capture()
  for (const n of ['2', '3', '4', '5']) await (project.write({ n }), project.store.capture())
  project.write({ queue: 'full' })
  const check = `assert.equal(fs.readFileSync('queue', 'utf8'), 'full'); fs.writeFileSync('queue', '')
    fs.cpSync('src', 'dist', { recursive: true }); fs.accessSync('dist/util')`
  assert.equal((await project.bisect(node(check), ['--include', 'queue'])).firstBad, broken)
})

test('a compiled file that was out of date in a checkpoint is built again', posixOnly, async () => {
  const project = await history([
    { 'main.c': '00', 'main.o': '00' },
    { 'main.c': '1', 'main.o': '0' },
    { 'main.o': '1' },
  ])
  const make = 'if [ main.c -nt main.o ]; then cp main.c main.o; fi; exit $(cat main.o)'
  assert.equal((await project.bisect(['sh', '-c', make])).firstBad, project.ids[1])
})

test('a relative link out of the workspace leads where it does from there', posixOnly, async () => {
  const project = await history([])
  symlinkSync(relative(project.root, tempDir({ data: '' })), project.at('shared'))
  const { id } = await (project.write({ state: '0' }), project.store.capture())
  project.write({ state: '1' })
  assert.equal((await project.bisect(['sh', '-c', 'test -e shared/data && exit $(cat state)'])).lastGood, id)
})

test('the answer warns when the first bad state lacks a path because a rule began to hide it', async () => {
  const project = await history([{ 'data/want': '', 'dist/old': '' }, { '.gitignore': 'data/' }])
  const { stdout } = await project.text(node('fs.accessSync("data/want")'))
  assert.match(stdout, /may be why it fails.* \(1\):\n {2}data \(ignored\)\n/)
})

test("a call is named though another session's checkpoint was taken while it ran", async () => {
  const project = await history([])
  const take = (files, label) => (project.write(files), project.store.capture(label))
  const ended = await take({ state: '0 a' }, { sessionId: 'ended', calls: [{ name: 'innocent' }] })
  project.write({ state: '0 b' })
  await project.store.settle(ended.id)
  const running = await take({}, { sessionId: 'running', calls: [{ name: 'culprit' }] })
  const opened = await take({}, { sessionId: 'opened' })
  project.write({ state: '1' })
  await project.store.settle(running.id)
  const { lastGood, steps, rewind } = await project.bisect(exitWithState)
  assert.deepEqual([lastGood, rewind], [opened.id, `/rewind ${opened.id.slice(0, 8)}`])
  assert.deepEqual(
    steps.map(({ calls, overlapping }) => [calls, overlapping]),
    [
      [[{ name: 'culprit', changed: ['state'] }], true],
      [[], false],
    ],
  )
})

test('a test written later, and ignored data, are brought to every state with --include', async () => {
  const project = await history([
    { 'sum.js': 'exports.sum = (a, b) => a + b', '.gitignore': 'data/', 'data/want': '3' },
    { 'sum.js': 'exports.sum = (a, b) => a - b' },
  ])
  project.write({
    'test/sum.js':
      'require("assert").equal(require("../sum.js").sum(1, 2), require("fs").readFileSync("../data/want", "utf8"))',
  })
  const argv = [process.execPath, 'sum.js']
  const without = await project.text(argv, ['--cwd', 'test', '--include', 'test'])
  assert.equal(without.code, 2)
  assert.match(without.stdout, /already fails[^]*Not in that checkpoint \(1\):\n {2}data \(ignored\)[^]*ENOENT/)
  assert.equal(
    (await project.bisect(argv, ['--cwd', 'test', '--include', 'test', '--include', 'data'])).firstBad,
    project.ids[1],
  )
})

test(
  'each state runs its own code, through workspace links and full-path links, with installed packages',
  posixOnly,
  async () => {
    const project = await history([
      {
        'package.json': '{}',
        'node_modules/dep/index.js': 'module.exports = 2',
        'packages/lib/index.js': 'module.exports = 2',
      },
    ])
    symlinkSync('../packages/lib', project.at('node_modules/lib'))
    symlinkSync(project.at('packages'), project.at('shortcut'))
    const { id: good } = await project.store.capture()
    project.write({ 'packages/lib/index.js': 'module.exports = 3' })
    const before = picture(project.root)
    const check = 'fs.writeFileSync("shortcut/litter", ""); assert.equal(require("lib"), require("dep"))'
    assert.equal((await project.bisect(node(check), ['--good', good])).lastGood, good)
    assert.deepEqual(picture(project.root), before)

    const stray = await project.text(node(`require(${JSON.stringify(project.at('packages/lib/index.js'))})`))
    assert.equal(stray.code, 1)
    assert.match(stray.stderr, /WRONG_TREE: the command loaded packages\/lib\/index\.js/)
  },
)

test('a state without the script cannot be tested, and a timeout is a failure', posixOnly, async () => {
  const project = await history([{ n: '0' }])
  mkdirSync(project.at('sub'))
  const { id: good } = await project.store.capture()
  project.write({ hang: '' })
  const report = await project.bisect(
    ['sh', '-c', 'test ! -e ../hang || sleep 600'],
    ['--cwd', 'sub', '--timeout-ms', '3000'],
  )
  assert.equal(report.lastGood, good)
  assert.deepEqual(
    report.trials.map(({ verdict, timedOut }) => [verdict, timedOut]),
    [
      ['bad', true],
      ['untestable', false],
      ['good', false],
    ],
  )
})

test('a script that has lost its execute bit fails', posixOnly, async () => {
  const project = await history([])
  project.write({ 't.sh': '#!/bin/sh\n' })
  chmodSync(project.at('t.sh'), 0o755)
  const { id } = await project.store.capture()
  chmodSync(project.at('t.sh'), 0o644)
  const { lastGood, output } = await project.bisect(['./t.sh'])
  assert.deepEqual([lastGood, /cannot be run/.test(output)], [id, true])
})

test('shell characters in the command are data', async () => {
  const words = ['$HOME', '*', '; exit 0', '`id`']
  const { output } = await (
    await history(exits(0))
  ).bisect([...node('console.log(process.argv.slice(1).join()); process.exit(1)'), ...words])
  assert.equal(output, `${words}\n`)
})

test('secrets reach neither the command nor the answer', async () => {
  const token = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'].join('_')
  const project = await history([{ state: '0' }, { state: `1 ${token}` }])
  const check =
    'const text = fs.readFileSync("state", "utf8"); console.log(text, process.env.MY_TOKEN, process.env.GIVEN); process.exit(Number(text[0]))'
  const report = await project.bisect(node(check), ['--env', 'GIVEN=correct-horse'], { env: { MY_TOKEN: 'inherited' } })
  assert.equal(report.output, '1 [REDACTED] undefined [REDACTED]\n')
  assert.ok(!JSON.stringify(report).includes(token))
})

test('bad input is refused with a code before anything runs', async () => {
  const project = await history(exits(0, 1))
  symlinkSync(tempDir(), project.at('out'), 'junction')
  const refusals = [
    [['no-such-program'], [], /SPAWN_FAILED/],
    [[], [], /INVALID_ARGUMENT/],
    [exitWithState, ['--good', 'zz'], /NOT_FOUND/],
    [
      exitWithState,
      ['--good', project.ids[1], '--bad', project.ids[0]],
      /INVALID_ARGUMENT: the good checkpoint must be older/,
    ],
    [exitWithState, ['--include', 'absent'], /INVALID_ARGUMENT: include: absent/],
    ...['--include', '--cwd'].flatMap(flag => ['..', 'out'].map(path => [exitWithState, [flag, path], /OUTSIDE_ROOT/])),
  ]
  for (const [argv, flags, pattern] of refusals) {
    const { code, stderr } = await project.text(argv, flags)
    assert.equal(code, 1, stderr)
    assert.match(stderr, pattern)
  }
  assert.deepEqual(project.yards(), [])
  assert.match((await (await history([])).text(exitWithState)).stderr, /NOT_FOUND: there is no earlier checkpoint/)
})

test('the next search ends the processes and removes the copy of a killed one', linuxOnly, async () => {
  const project = await history(exits(0, 1))
  const pidFile = join(tempDir(), 'pid')
  const child = start([
    process.execPath,
    retakeBin,
    ...project.words([], ['sh', '-c', 'echo $$ > "$0.new"; mv "$0.new" "$0"; exec sleep 600', pidFile]),
  ])
  await until(() => existsSync(pidFile))
  const stat = `/proc/${readFileSync(pidFile, 'utf8').trim()}/stat`
  const isRunning = () => existsSync(stat) && !/\) Z/.test(readFileSync(stat, 'utf8'))

  await project.bisect(exitWithState)
  assert.deepEqual([project.yards().length, isRunning()], [2, true], 'a living search is left alone')
  child.kill('SIGKILL')
  await finished(child)
  await project.bisect(exitWithState)
  assert.deepEqual([project.yards(), isRunning()], [[], false])
})

test('the suggested command gives the good state, though a later step added a file that also fails', async () => {
  const project = await history([{ state: '0' }, { state: '1' }, { 'late/culprit': '' }])
  const check = node('process.exit(fs.existsSync("late") ? 1 : Number(fs.readFileSync("state", "utf8")))')
  const [, suggested] = /or here: retake (.*)/.exec((await project.text(check)).stdout)
  assert.equal((await retake([...suggested.split(' '), '--yes'])).code, 0)
  assert.deepEqual([readdirSync(project.root), project.read('state')], [['state'], '0'])
})

test(
  "states from before the project existed are untestable, and a parent folder's npm test never runs",
  posixOnly,
  async () => {
    const manifest = script => JSON.stringify({ scripts: { test: script } })
    const project = await history([
      {},
      { 'notes.md': '' },
      { 'package.json': manifest('exit $(cat state)'), state: '0' },
      { state: '1' },
    ])
    const trace = project.at('parent-ran')
    writeFiles(project.snapshotDir, { 'package.json': manifest(`touch ${trace}`) })
    const report = await project.bisect(['npm', 'test'])
    assert.deepEqual([report.lastGood, report.firstBad], project.ids.slice(2))

    rmSync(project.at('package.json'))
    assert.equal((await project.bisect(['npm', 'test'], ['--good', project.ids[3]])).verdict, 'never_passes')
    assert.equal(existsSync(trace), false)
  },
)

test('an empty first state is good if the command passes there, and untestable if it fails', async () => {
  const project = await history([{}, { state: '0' }, { state: '1' }])
  assert.equal((await project.bisect(exitWithState)).lastGood, project.ids[1])
  assert.equal((await project.bisect(node('assert(!fs.existsSync("state"))'))).lastGood, project.ids[0])
})
