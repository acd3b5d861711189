// /undo, /redo and revert in the real host, and the same from a terminal.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { approve, cancel } from '../support/driver.ts'
import { git, retake } from '../support/programs.ts'
import { bash, childOf, startRig, write } from './rig.mjs'
import { call } from '../support/scripted-model.ts'

const lines = (...changed) =>
  Array.from({ length: 12 }, (_, at) => `${changed.find(([line]) => line === at)?.[1] ?? `line ${at}`}\n`).join('')

let rig
before(async () => (rig = await startRig()))
after(() => rig.close())

const terminal = (session, ...args) => retake(args, { cwd: session.cwd, env: rig.host.env })
const lastUserTexts = () => rig.host.model.requests.at(-1).userTexts.join('\n')

test("undo takes back the agent's newest turn and keeps the user's work, and redo reverses it", async () => {
  const session = await rig.open({ 'a.txt': lines(), 'old.txt': 'old' })
  await session.turn('First', write('kept.txt', 'kept'))
  await session.turn(
    'Second',
    bash('ls'),
    bash("sed -i 's/line 1$/agent/' a.txt && rm old.txt"),
    write('src/new.js', 'new'),
  )
  await session.turn('Only talk')
  session.edit({ 'a.txt': lines([1, 'agent'], [10, 'mine']), 'mine.txt': 'mine' })
  const files = () => ['a.txt', 'old.txt', 'src/new.js', 'kept.txt', 'mine.txt'].map(session.read)
  const asLeft = files()

  await session.fails('/undo', /cancelled/, cancel)
  assert.deepEqual(files(), asLeft)
  const { text, questions } = await session.ok('/undo', approve)
  assert.match(questions[0].detail, /turn 2 .*"Second"/)
  assert.deepEqual(files(), [lines([10, 'mine']), 'old', undefined, 'kept', 'mine'])
  const [, folder] = /were moved to (.*):/.exec(text)
  assert.equal(readFileSync(join(folder, 'src/new.js'), 'utf8'), 'new')

  await session.ok('/redo', approve)
  assert.deepEqual(files(), asLeft)
  await session.fails('/redo', /nothing to redo/)
})

test('each further undo goes one turn back, and each redo one forward', async () => {
  const session = await rig.open({ a: '0' })
  for (const value of ['1', '2', '3']) await session.turn(`Set ${value}`, bash(`printf ${value} > a`))
  const seen = []
  for (const command of ['/undo', '/undo', '/undo', '/redo', '/redo', '/undo', '/redo', '/redo']) {
    await session.ok(command, approve)
    seen.push(session.read('a'))
  }
  assert.deepEqual(seen, ['2', '1', '0', '1', '2', '1', '2', '3'])
})

test('a conflict writes nothing and is named, unless the rest is asked for', async () => {
  const session = await rig.open({ 'a.txt': lines(), b: 'b' })
  await session.turn('Edit', bash("sed -i 's/line 1$/agent/' a.txt; echo changed > b"))
  session.edit({ 'a.txt': lines([1, 'mine']) })
  await session.fails('/undo', /UNDO_CONFLICT.*\n +a\.txt\nNothing was changed/)
  assert.equal(session.read('b'), 'changed\n')
  await session.fails('/undo --keep-conflicts', /only partly[^]*a\.txt/, approve)
  assert.deepEqual([session.read('a.txt'), session.read('b')], [lines([1, 'mine']), 'b'])
})

test('revert takes back an earlier turn and keeps what followed', async () => {
  const session = await rig.open({ 'a.txt': lines() })
  await session.turn('One', bash("sed -i 's/line 1$/one/' a.txt"))
  await session.turn('Two', bash("sed -i 's/line 9$/two/' a.txt"))
  await session.ok('/rewind revert turn 1', approve)
  assert.equal(session.read('a.txt'), lines([9, 'two']))
})

test("a rewind offers first to move the agent's new files aside, and never the user's", async () => {
  const session = await rig.open({ a: '0' })
  await session.turn('Work', write('made', 'agent'), bash('printf 1 > a'))
  session.edit({ mine: 'mine' })
  const leave = ({ options }) => ({ selected: [options[1].label] })
  const { questions } = await session.ok('/rewind workspace turn 1', leave)
  assert.deepEqual(
    questions[0].options.map(({ label }) => label),
    ["Restore, and move the agent's 1 new file(s) aside", 'Restore, and leave them', 'Cancel'],
  )
  assert.deepEqual(['a', 'made', 'mine'].map(session.read), ['0', 'agent', 'mine'])
  await session.ok('/rewind workspace turn 1', approve)
  assert.deepEqual(['a', 'made', 'mine'].map(session.read), ['0', undefined, 'mine'])
})

test('undoing the restore of one file touches only that file', async () => {
  const session = await rig.open({ a: '0', b: '0' })
  await session.turn('Work', bash('printf 1 > a; printf 1 > b'))
  await session.ok('/rewind workspace turn 1 --files a', approve)
  session.edit({ b: 'mine' })
  await session.ok('/rewind undo', approve)
  assert.deepEqual(['a', 'b'].map(session.read), ['1', 'mine'])
})

test('the model is told once of files that came back, from a command or from a terminal', async () => {
  const session = await rig.open({ a: '0' })
  await session.turn('Work', write('made', 'agent'))
  await session.ok('/undo', approve)
  await session.turn('Go on', bash('printf 1 > a'))
  assert.equal(lastUserTexts().match(/made \(is gone\)/g).length, 1)
  assert.equal((await terminal(session, 'undo', '--yes')).code, 0)
  await session.turn('And on')
  await session.turn('And on')
  assert.equal(lastUserTexts().match(/took changes back/g).length, 2)
  assert.match(lastUserTexts(), /a \(changed\)/)
})

test("a fork reaches its parent's turns, and blames nobody for them", async () => {
  const session = await rig.open({ a: '0' })
  for (const value of ['1', '2']) await session.turn(`Set ${value}`, bash(`printf ${value} > a`))
  const child = rig.attach(childOf(await session.ok('/rewind turn 2', approve)), session.cwd)
  const listed = (await child.ok('/rewind')).text
  assert.deepEqual([/Set 1/.test(listed), /Set 2/.test(listed)], [true, false])
  assert.doesNotMatch((await child.ok('/rewind preview turn 1')).text, /outside/)
  await child.ok('/undo', approve)
  assert.equal(child.read('a'), '0')
})

test("another session's work is someone else's, and stays through an undo", async () => {
  const one = await rig.open({ a: '0', b: '0' })
  const other = rig.attach(await rig.driver.openSession(one.cwd), one.cwd)
  await one.turn('Mine', bash('printf 1 > a'))
  await other.turn('Theirs', bash('printf 1 > b'))
  assert.match((await one.ok('/rewind preview turn 1')).text, /1 file\(s\) changed outside.*\n +b\n/)
  await one.ok('/undo', approve)
  assert.deepEqual(['a', 'b'].map(one.read), ['0', '1'])
})

test('a preview names a moved HEAD and a changed lock file, and HEAD stays', async () => {
  const session = await rig.open({ 'package-lock.json': '{}' })
  git(session.cwd, 'init', '-qb', 'main')
  git(session.cwd, 'add', '-A')
  git(session.cwd, 'commit', '-qm', 'start')
  await session.turn('Branch', bash('git switch -qc feature && echo "{ }" > package-lock.json'))
  const { questions } = await session.ok('/undo', approve)
  assert.match(questions[0].detail, /git was at main@\w+ and stays at feature@\w+; to go back: git .*main/)
  assert.match(questions[0].detail, /package-lock\.json changes, so install the packages again: npm/)
  assert.equal(git(session.cwd, 'branch', '--show-current').trim(), 'feature')
})

test('a revert does not advise dropping a commit that came after it', async () => {
  const session = await rig.open({ a: '0' })
  git(session.cwd, 'init', '-qb', 'main')
  git(session.cwd, 'commit', '--allow-empty', '-qm', 'start')
  await session.turn('Edit', bash('printf 1 > a'))
  // Its checkpoint shows that the first turn left git where it was.
  await session.turn('Just a question')
  git(session.cwd, 'commit', '--allow-empty', '-qm', 'mine')
  assert.doesNotMatch((await session.ok('/undo', approve)).text, /git/)
})

test('the log credits each change to its call, and show and cat give what it did, from a subfolder too', async () => {
  const session = await rig.open({ 'src/a.txt': 'one\r\n' })
  await session.turn('Change it', bash('ls'), bash('sed -i s/one/two/ src/a.txt'))
  await session.turn('Just a question')
  await session.checkpoint('all green')
  const below = { cwd: join(session.cwd, 'src') }
  assert.match(
    (await terminal(below, 'log')).stdout,
    /turn 1: Change it[^]*bash sed .*\n +~src\/a\.txt[^]*turn 2: Just a/,
  )
  assert.match((await session.ok('/rewind')).text, /bash sed .* · ~src\/a\.txt/)
  assert.match((await terminal(below, 'show', 'turn', '1')).stdout, /^-one.*\n\+two/m)
  assert.equal((await terminal(below, 'cat', 'turn 1', 'a.txt')).stdout, 'one\r\n')
  assert.equal((await terminal(below, 'cat', 'all green', 'a.txt')).stdout, 'two\r\n')
  assert.match((await session.ok('/rewind preview all green')).text, /would overwrite 0/)

  assert.match((await terminal(below, 'undo')).stderr, /CONFIRMATION_REQUIRED/)
  const undone = JSON.parse((await terminal(below, 'undo', '--yes', '--json')).stdout)
  assert.deepEqual([undone.paths, undone.reversal.turn], [['src/a.txt'], 1])
  await session.ok('/redo', approve)
  assert.equal(session.read('src/a.txt'), 'two\r\n')
})

test('a diff with a masked secret does not apply as a patch', async () => {
  const session = await rig.open({ 'config.js': 'start\n', plain: 'one\n' })
  await session.turn(
    'Add a key',
    write('key.js', `token = "${'ghp_' + 'a1B2c3D4e5F6'.repeat(3)}"\n`),
    bash('echo two > plain'),
  )
  const { stdout } = await terminal(session, 'show', 'turn 1')
  assert.match(stdout, /REDACTED/)
  await session.ok('/undo', approve)
  session.edit({ patch: stdout })
  assert.throws(() => git(session.cwd, 'apply', 'patch'))
  assert.deepEqual(['key.js', 'plain'].map(session.read), [undefined, 'one\n'])
})

test('help and the list each fit a screen', async () => {
  const session = await rig.open({})
  await session.turn('Many', ...Array.from({ length: 15 }, (_, at) => bash(`echo ${'x'.repeat(200)} > file-${at}`)))
  for (const line of ['/rewind help', '/rewind']) {
    const rows = (await session.ok(line)).text.split('\n')
    assert.ok(rows.length <= 16 && rows.every(row => row.length <= 120), rows.join('\n'))
  }
})

test("what a parent does after the fork is someone else's in the child", async () => {
  const parent = await rig.open({ a: '0', b: '0' })
  await parent.turn('First')
  await parent.turn('Second')
  const child = rig.attach(childOf(await parent.ok('/rewind session turn 2', approve)), parent.cwd)
  await child.turn('Mine', bash('printf 1 > a'))
  await parent.turn('Theirs', bash('printf 1 > b'))
  assert.match((await child.ok('/rewind preview turn 1')).text, /1 file\(s\) changed outside.*\n +b\n/)
  await child.ok('/undo', approve)
  assert.deepEqual(['a', 'b'].map(child.read), ['0', '1'])
})

test('an edit made while the question is open stays, and so does a turn that ends meanwhile', async () => {
  const session = await rig.open({ 'a.txt': lines(), b: '0' })
  await session.turn('Edit', bash("sed -i 's/line 1$/agent/' a.txt"))
  await session.ok('/undo', async question => {
    await session.turn('Later', bash('printf 1 > b'))
    session.edit({ 'a.txt': lines([1, 'agent'], [10, 'mine']) })
    return approve(question)
  })
  assert.deepEqual(['a.txt', 'b'].map(session.read), [lines([10, 'mine']), '1'])
})

test('an ignored file that the agent wrote comes back, and is not said to stay', async () => {
  const session = await rig.open({ '.gitignore': 'build/\n', a: '0', 'build/config.js': 'by hand' })
  const read = call('read', { file_path: 'build/config.js' })
  await session.turn('Edit', bash('printf 1 > a'), read, write('build/config.js', 'agent'))
  assert.doesNotMatch((await session.ok('/undo', approve)).text, /WARNING/)
  assert.deepEqual(['a', 'build/config.js'].map(session.read), ['0', 'by hand'])
})

test('a prompt that changed no file is listed by its words, and can be returned to', async () => {
  const session = await rig.open({ a: '0' })
  for (const prompt of ['Ask one', 'Ask two', 'Ask three']) await session.turn(prompt)
  assert.match((await session.ok('/rewind')).text, /turn 1: Ask one\n#.*\nturn 2: Ask two\n#.*\nturn 3: Ask three\n#/)
  await rig.attach(childOf(await session.ok('/rewind turn 2', approve)), session.cwd).turn('Go on')
  assert.deepEqual(lastUserTexts().match(/Ask \w+/g), ['Ask one'])
})
