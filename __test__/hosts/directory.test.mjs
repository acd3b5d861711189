// An agent that moves to another folder.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { bash, childOf, idOf, rowsOf, startRig, write } from '../rewind/rig.mjs'
import { approve } from '../support/driver.ts'
import { tempDir, visibleTempDir } from '../support/files.ts'
import { git, retake, tempRepo } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'

const rig = await startRig(undefined, { env: { DSH_PERMISSION_MODE: 'danger-full-access' } })
after(rig.close)

const cd = folder => call('working_directory', { cd: folder })
const read = (...path) => readFileSync(join(...path), 'utf8')
const lastResult = () => rig.host.model.requests.at(-1).toolResults.at(-1)
const rowWith = (listed, words) => idOf(rowsOf(listed).findLast(row => row.includes(words)))

const BUGGY = { 'add.cjs': 'exports.add = (a, b) => a - b\n', '.gitignore': '.agents/\n' }
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs').add(2, 3), 5))\n"

async function inRepository(files) {
  const cwd = tempRepo(files)
  return rig.attach(await rig.driver.openSession(cwd), cwd)
}

test('in another repository, changes are checkpointed, bisected and rewound, also after a move back and a restart', async () => {
  const session = await rig.open({ 'home.txt': 'home' })
  const other = tempRepo({ 'a.txt': 'one\n' })
  await session.turn(
    'Work there',
    cd(other),
    bash('echo x > b.txt'),
    bash('echo two > a.txt'),
    bash(`echo changed > ${session.cwd}/home.txt`),
  )
  assert.match((await session.ok('/rewind bisect grep -qx one a.txt')).text, /call: bash echo two > a\.txt/)
  assert.equal(
    JSON.parse((await retake(['checkpoint', 'list', '--json'], { cwd: other, env: rig.host.env })).stdout).length,
    3,
  )

  await session.turn('Come back', cd(session.cwd))
  await rig.restart()
  const listed = await session.ok('/rewind')
  const [here, there] = listed.text.split(`\nin ${other}: `).map(text => ({ text }))
  const rewound = await session.ok(`/rewind ${rowWith(there, 'echo two')}`, approve)
  assert.ok(rewound.questions[0].detail.includes(`this changes ${other} alone`))
  assert.deepEqual([read(other, 'a.txt'), session.read('home.txt')], ['one\n', 'changed\n'])

  await rig.attach(childOf(rewound), session.cwd).ok('/rewind undo', approve)
  assert.equal(read(other, 'a.txt'), 'two\n')
  await session.ok(`/rewind workspace ${idOf(rowsOf(here)[0])}`, approve)
  assert.equal(session.read('home.txt'), 'home')
})

test('an ignored worktree has checkpoints of its own, and a proof runs in it', async () => {
  const session = await inRepository(BUGGY)
  const worktree = join(session.cwd, '.agents', 'worktrees', 'fix')
  git(session.cwd, 'worktree', 'add', '-q', worktree)
  const prove = call('repro_run', { command: ['node', '--test'], repeat: 1 })
  await session.turn('Fix it', cd(worktree), bash('sed -i s/-/+/ add.cjs'), write('add.test.cjs', TEST), prove)
  assert.match(lastResult(), /^proven/)

  const [inWorktree] = (await session.ok('/rewind')).text.split(`\nin ${session.cwd}: `)
  await session.ok(`/rewind workspace ${rowWith({ text: inWorktree }, 'sed -i')}`, approve)
  assert.equal(read(worktree, 'add.cjs'), BUGGY['add.cjs'])
})

test('a rewind into the turn that entered a worktree goes on there, and any session of the project can name its checkpoints', async () => {
  const session = await inRepository(BUGGY)
  const worktree = join(session.cwd, '.agents', 'worktrees', 'fix')
  git(session.cwd, 'worktree', 'add', '-q', worktree)
  await session.turn('Fix it', cd(worktree), bash('echo broken > add.cjs'))
  const [inWorktree] = (await session.ok('/rewind')).text.split(`\nin ${session.cwd}: `)
  const id = rowWith({ text: inWorktree }, 'echo broken')
  const child = rig.attach(childOf(await session.ok(`/rewind ${id}`, approve)), session.cwd)

  await rig.restart()
  await child.turn('Go on', bash('echo again > add.cjs'))
  assert.deepEqual([read(worktree, 'add.cjs'), session.read('add.cjs')], ['again\n', BUGGY['add.cjs']])
  assert.equal(rig.host.model.requests.at(-1).userTexts.filter(text => text.includes('The user rewound')).length, 1)

  await rig.attach(await rig.driver.openSession(session.cwd), session.cwd).ok(`/rewind workspace ${id}`, approve)
  assert.equal(read(worktree, 'add.cjs'), BUGGY['add.cjs'])
})

test('a subfolder stays under the checkpoints of its workspace, unless they leave it out', async () => {
  const session = await inRepository({ 'src/a.txt': 'one\n', '.gitignore': 'scratch/\n' })
  session.edit({ 'scratch/notes.txt': 'mine\n' })
  await session.turn('Go down', cd('src'), bash('echo two > a.txt'))
  assert.doesNotMatch((await session.ok('/rewind')).text, /^rewind: in /)
  assert.match((await session.ok('/rewind bisect grep -qx one a.txt')).text, /src\/a\.txt \(\+1 -1\)/)

  await session.turn('Go aside', cd('../scratch'), bash('rm notes.txt'))
  const [inScratch] = (await session.ok('/rewind')).text.split(`\nin ${session.cwd}: `)
  await session.ok(`/rewind workspace ${rowWith({ text: inScratch }, 'rm notes')}`, approve)
  assert.equal(session.read('scratch/notes.txt'), 'mine\n')
})

test('a subagent that is given another folder is checkpointed there', async () => {
  const session = await rig.open({})
  const other = tempDir({ 'a.txt': 'one\n' })
  const reply = ({ userTexts, toolResults }) =>
    userTexts.includes('Spoil it') && toolResults.length === 0 ? bash('echo two > a.txt') : 'done'
  await session.turn(
    'Delegate',
    call('subagent', { description: 'Help', prompt: 'Spoil it', cwd: other }),
    reply,
    reply,
    reply,
  )
  assert.equal(read(other, 'a.txt'), 'two\n')
  await session.ok(`/rewind workspace ${rowWith(await session.ok('/rewind'), 'echo two')}`, approve)
  assert.equal(read(other, 'a.txt'), 'one\n')
})

test('a folder that the agent can only read is not copied, and is not what a rewind restores', async () => {
  const session = await rig.open({ 'a.txt': 'one\n' })
  const other = visibleTempDir({ 'private.txt': 'private' })
  await session.ok('/permission workspace-write')
  await session.turn('Look there', bash('echo two > a.txt'), cd(other), bash('ls'))
  assert.equal((await retake(['checkpoint', 'list', '--json'], { cwd: other, env: rig.host.env })).stdout.trim(), '[]')
  await session.ok('/rewind workspace step 1', approve)
  assert.equal(session.read('a.txt'), 'one\n')
})

test('a subfolder of another folder stays under its checkpoints after a restart, and a deleted one leaves no trace', async () => {
  const session = await rig.open({ 'gone/a.txt': '' })
  const other = tempDir({ 'src/a.txt': '', 'top.txt': 'one\n' })
  await session.turn('Wander', cd('gone'), cd('..'), bash('rm -r gone'), cd(other), bash('true'), cd('src'))
  await rig.restart()
  await session.turn('Reach up', bash('echo two > ../top.txt'))
  const listed = await session.ok('/rewind')
  assert.deepEqual(listed.text.match(/(?<=in )\/\S+(?=: )/g), [other, session.cwd])
  await session.ok(`/rewind workspace ${idOf(rowsOf(listed)[0])}`, approve)
  assert.equal(read(other, 'top.txt'), 'one\n')
})

test('the user is told of a folder that cannot be protected', async t => {
  await rig.configure({ maxFiles: 2 })
  t.after(() => rig.configure({}))
  const session = await rig.open({})
  const large = tempDir({ a: '', b: '', c: '' })
  await session.turn('Work there', cd(large), bash('touch d'))
  const told = (await session.history()).filter(({ type }) => type === 'command/done').map(({ data }) => data.text)
  assert.equal(told.length, 1)
  assert.match(
    told[0],
    new RegExp(`^checkpoint of ${large}: capture failed, so changes from here on cannot be rewound \\(LIMIT_EXCEEDED`),
  )
})
