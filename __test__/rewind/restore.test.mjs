import assert from 'node:assert/strict'
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { after, beforeEach, test } from 'node:test'
import { approve, cancel } from '../support/driver.ts'
import { tempDir } from '../support/files.ts'
import { bash, childOf, guardOf, idOf, startRig, write } from './rig.mjs'

const rig = await startRig()
after(rig.close)
beforeEach(() => rig.configure({}))

const sessionCount = () => rig.driver.evaluate(ctx => ctx.get('sessions').list().length)
const LEAVE = 'Restore, and leave them'
const labelsOf = ({ questions }) => questions.map(({ options }) => options.map(({ label }) => label))

test('a rewind asks, takes a guard, restores the files and forks before the turn; undo takes it back', async () => {
  const session = await rig.open({ 'a.txt': 'one\n', 'gone.txt': 'keep me\n' })
  await session.turn('Add a greeting', write('hello.txt', 'hello\n'), 'greeted')
  await session.turn('Now break things', bash('sed -i s/one/two/ a.txt; rm gone.txt; echo new > new.txt'), 'broken')
  const row = (await session.rows()).find(line => line.includes('sed -i'))
  assert.ok((await session.ok('/rewind')).text.includes(`turn 2: Now break things\n${row}`))

  const outcome = await session.ok(`/rewind ${idOf(row).toUpperCase()}`, () => ({ selected: [LEAVE] }))
  assert.deepEqual(
    [outcome.questions[0].id, ...labelsOf(outcome)],
    ['rewind-confirm', ["Restore, and move the agent's 1 new file(s) aside", LEAVE, 'Cancel']],
  )
  assert.match(outcome.questions[0].detail, /would overwrite 2 file\(s\): a\.txt, gone\.txt/)
  assert.doesNotMatch(outcome.questions[0].detail, /outside/)
  assert.match(outcome.text, /^rewind: restored 2 file\(s\).*\n1 newer file\(s\) were kept:\n {2}new\.txt/)
  assert.deepEqual(['a.txt', 'gone.txt', 'new.txt'].map(session.read), ['one\n', 'keep me\n', 'new\n'])

  const child = rig.attach(childOf(outcome), session.cwd)
  assert.deepEqual(await child.records(), [])
  const notices = (await child.history()).filter(({ data }) => data.source?.kind === 'dsh-checkpoint-rewind')
  assert.deepEqual(
    notices.map(({ type, data }) => [type, data.source.form, data.source.summary]),
    [['user/message', 'notice', 'rewind']],
  )
  await child.turn('Try again')
  const seen = rig.host.model.requests.at(-1).userTexts.join('\n')
  assert.match(seen, new RegExp(`Add a greeting.*${idOf(row)}.*${guardOf(outcome)}.*stale.*Try again`, 's'))
  assert.doesNotMatch(seen, /Now break things/)
  assert.equal((await session.history()).filter(({ type }) => type === 'turn/end').length, 2)

  const sessions = await sessionCount()
  await child.ok('/rewind undo', approve)
  assert.equal(session.read('a.txt'), 'two\n')
  await child.ok('/rewind undo', approve)
  assert.equal(session.read('a.txt'), 'one\n')
  await session.ok('/rewind undo', approve)
  assert.equal(session.read('a.txt'), 'two\n')
  assert.equal(await sessionCount(), sessions)
})

test('anything but a plain yes changes nothing, and a preview never asks', async () => {
  const session = await rig.open({ 'a.txt': 'one' })
  const id = await session.checkpoint()
  session.edit({ 'a.txt': 'two' })
  const before = [(await session.rows()).map(idOf), await sessionCount()]

  const answers = [
    cancel,
    () => ({ selected: [] }),
    () => ({ selected: ['Restore'], custom: 'but not a.txt' }),
    () => Promise.reject(new Error('closed')),
  ]
  for (const answerer of answers) await session.fails(`/rewind ${id}`, /^rewind: cancelled/, answerer)
  const preview = await session.ok(`/rewind preview ${id}`, approve)
  assert.match(preview.text, /would overwrite 1 file\(s\):\n {2}a\.txt/)
  assert.deepEqual(preview.questions, [])
  await rig.configure({ confirmVia: 'approval' })
  assert.deepEqual((await session.fails(`/rewind ${id}`, /only during a turn/, approve)).questions, [])

  assert.equal(session.read('a.txt'), 'two')
  assert.deepEqual([(await session.rows()).map(idOf), await sessionCount()], before)
})

test('during a turn the approval channel allows only on allowed-once', async () => {
  await rig.configure({ confirmVia: 'approval' })
  const session = await rig.open({ 'a.txt': 'one' })
  const id = await session.checkpoint()
  session.edit({ 'a.txt': 'two' })
  await rig.driver.evaluate(ctx => {
    const outcomes = ['rejected', 'allowed-once']
    ctx.on('approval/request', (request, next) =>
      request.toolName === 'rewind' && request.reason.includes('a.txt') ? outcomes.shift() : next(),
    )
  })
  await session.turn('Wait', async () => {
    await session.fails(`/rewind workspace ${id}`, /rejected/)
    assert.equal(session.read('a.txt'), 'two')
    await session.ok(`/rewind workspace ${id}`)
    return 'waited'
  })
  assert.equal(session.read('a.txt'), 'one')
})

test('each state can be restored alone', async () => {
  const session = await rig.open({ 'a.txt': 'one' })
  const id = await session.checkpoint()
  session.edit({ 'a.txt': 'two' })
  await rig.configure({ listLimit: 3 })
  const sessions = await sessionCount()
  const state = async () => [session.read('a.txt'), (await rig.config()).listLimit, (await sessionCount()) - sessions]

  const forked = await session.ok(`/rewind session ${id}`, approve)
  assert.deepEqual(await state(), ['two', 3, 1])
  const header = await rig.driver.evaluate((ctx, child) => ctx.get('sessions').get(child).header, childOf(forked))
  assert.deepEqual([header.cwd, header.parentSession], [session.cwd, session.id])
  const config = await session.ok(`/rewind config ${id}`, approve)
  assert.match(config.text, /config: restored and persisted:\n {2}listLimit: 3 → 10/)
  assert.deepEqual(await state(), ['two', 10, 1])
  await session.ok('/rewind undo', approve)
  assert.deepEqual(await state(), ['two', 3, 1])
  const files = await session.ok(`/rewind workspace ${id}`, approve)
  assert.deepEqual(await state(), ['one', 3, 1])
  assert.deepEqual(
    [forked, config, files].map(outcome => labelsOf(outcome)[0][0]),
    ['Replay session', 'Restore config', 'Restore files'],
  )
})

test('--files restores only those, and is refused where it cannot apply', async () => {
  const session = await rig.open({ a: '1', 'b c': '1', d: '1' })
  const id = await session.checkpoint()
  session.edit({ a: '2', 'b c': '2', d: '2' })
  await session.fails(`/rewind workspace ${id} --files a,nope`, /NOT_FOUND.*nope/, approve)
  await rig.configure({ selectiveRestore: false })
  await session.fails(`/rewind workspace ${id} --files a`, /selectiveRestore/, approve)
  await rig.configure({ workspaceRestore: 'reset-hard' })
  await session.fails(`/rewind workspace ${id} --files a`, /reset-hard/, approve)
  assert.equal(session.read('a'), '2')
  await rig.configure({})
  await session.ok(`/rewind workspace ${id} --files=a, b c`, approve)
  assert.deepEqual(['a', 'b c', 'd'].map(session.read), ['1', '1', '2'])
})

test('an obstacle stops a rewind before any write or fork; reset-hard sets it and newer files aside', async () => {
  const session = await rig.open({ 'a.txt': 'one', 'src/b.txt': 'one' })
  const id = await session.checkpoint()
  const elsewhere = tempDir()
  rmSync(join(session.cwd, 'src'), { recursive: true })
  symlinkSync(elsewhere, join(session.cwd, 'src'))
  session.edit({ 'a.txt': 'two', 'new.txt': 'mine' })
  const sessions = await sessionCount()
  await session.fails(`/rewind ${id}`, /obstacle.*--exact.*\n {2}src \(link, was folder\)/, approve)
  assert.deepEqual([session.read('a.txt'), await sessionCount()], ['two', sessions])

  await rig.configure({ workspaceRestore: 'reset-hard' })
  const { text, questions } = await session.ok(`/rewind workspace ${id}`, approve)
  assert.match(questions[0].detail, /would be moved.*: new\.txt/)
  assert.deepEqual(['a.txt', 'src/b.txt', 'new.txt'].map(session.read), ['one', 'one', undefined])
  assert.equal(readFileSync(join(/moved to (.*):/.exec(text)[1], 'new.txt'), 'utf8'), 'mine')
  assert.deepEqual(readdirSync(elsewhere), [])

  await rig.configure({})
  await session.ok(/take this back: (.*)\)/.exec(text)[1], approve)
  assert.deepEqual([session.read('new.txt'), readlinkSync(join(session.cwd, 'src'))], ['mine', elsewhere])
})

test('the question flags what others changed, and the guard holds what changes while it is open', async () => {
  const session = await rig.open({ agent: '1', chat2: '1', user: '1', late: '1' })
  const other = rig.attach(await rig.driver.openSession(session.cwd), session.cwd)
  await session.turn('Edit', bash('echo 2 > agent'))
  await other.turn('Edit too', bash('echo 2 > chat2'))
  session.edit({ user: '2' })
  const { questions } = await session.ok('/rewind workspace step 1', question => {
    session.edit({ late: 'typed meanwhile' })
    return approve(question)
  })
  assert.match(questions[0].detail, /2 file\(s\) changed outside this agent's tool calls.*: chat2, user\n/)
  assert.equal(session.read('late'), '1')
  await session.ok('/rewind undo', approve)
  assert.deepEqual(['agent', 'chat2', 'user', 'late'].map(session.read), ['2\n', '2\n', '2', 'typed meanwhile'])
})

test('a file that no guard can hold stops require, and makes warn ask again', async () => {
  const session = await rig.open({ 'data.bin': 'small' })
  const id = await session.checkpoint()
  const large = 'x'.repeat(5000)
  session.edit({ 'data.bin': large })
  await rig.configure({ maxFileBytes: 1000, preRewindCheckpoint: 'require' })
  await session.fails(`/rewind workspace ${id}`, /GUARD_INCOMPLETE.*data\.bin \(too-large\)/s, approve)
  await rig.configure({ maxFileBytes: 1000 })
  const declined = await session.fails(`/rewind workspace ${id}`, /cancelled/, question =>
    (/without a guard/.test(question.question) ? cancel : approve)(question),
  )
  assert.match(declined.questions[1].detail, /data\.bin/)
  assert.equal(session.read('data.bin'), large)
  assert.equal((await session.ok(`/rewind workspace ${id}`, approve)).questions.length, 2)
  assert.equal(session.read('data.bin'), 'small')
})

test('with the guard off, the question says so and there is nothing to undo', async () => {
  await rig.configure({ preRewindCheckpoint: 'off' })
  const session = await rig.open({ a: '1' })
  const id = await session.checkpoint()
  session.edit({ a: '2' })
  const { text, questions } = await session.ok(`/rewind workspace ${id}`, approve)
  assert.match(questions[0].detail, /cannot be undone/)
  assert.doesNotMatch(text, /guard/)
  await session.fails('/rewind undo', /nothing to undo/, approve)
  await session.fails('/rewind finish', /nothing to finish/, approve)
})

test('the oldest entry of a full list survives the captures made while the question is open', async () => {
  await rig.configure({ maxSnapshots: 2 })
  const session = await rig.open({ a: '1' })
  const oldest = await session.checkpoint()
  session.edit({ a: '2' })
  await session.checkpoint()
  await session.ok(`/rewind workspace ${oldest}`, async question => {
    await session.turn('Go on', bash('echo 3 > a'), bash('echo 4 > a'))
    return approve(question)
  })
  assert.equal(session.read('a'), '1')
})

test('step N is the state before the newest step N, also where later steps changed nothing', async () => {
  const session = await rig.open({ a: '0' })
  await session.turn('First', bash('printf 1 > a'), bash('printf 2 > a'), 'two edits')
  await session.turn('Second', 'no edit')
  await session.ok('/rewind workspace step 2', approve)
  assert.equal(session.read('a'), '1')
  const turnsKept = async outcome =>
    (await rig.driver.history(childOf(outcome))).filter(
      ({ type, data }) => type === 'user/message' && data.source.kind === 'user',
    ).length
  assert.equal(await turnsKept(await session.ok('/rewind step 3', approve)), 0)
  assert.equal(session.read('a'), '2')
  assert.equal(await turnsKept(await session.ok('/rewind step 1', approve)), 1)
  assert.equal(session.read('a'), '2')
  await session.fails('/rewind step 4', /step 4 has not ended/)
})

test('names and notes stay text in the question and in the result', async () => {
  const name = '```\n# [x](y) \u001b[2J'
  const session = await rig.open({ [name]: '1' })
  const id = await session.checkpoint('red \u001b[31m\n#deadbeef')
  session.edit({ [name]: '2' })
  const { questions } = await session.ok(`/rewind workspace ${id}`, approve)
  assert.match(questions[0].detail, /^````text\n.*: ```\\u\{000a\}# \[x\]\(y\) \\u\{001b\}\[2J\n.*\n````$/s)
  const rows = await session.rows()
  assert.ok(
    rows.some(row => row.includes('red \\u{001b}[31m\\u{000a}#deadbeef')),
    rows.join('\n'),
  )
  assert.equal(session.read(name), '1')
})
