// What a rewind does not do, or does beyond what was asked, is said before and after.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { after, beforeEach, test } from 'node:test'
import { openWorkspace } from 'dsh-retake'
import { openStore } from '../support/store.mjs'
import { approve } from '../support/driver.ts'
import { tempDir } from '../support/files.ts'
import { call } from '../support/scripted-model.ts'
import { bash, childOf, startRig } from './rig.mjs'

const rig = await startRig()
after(rig.close)
beforeEach(() => rig.configure({}))

test('an excluded folder that a rewind leaves alone is named in the preview and in the result', async () => {
  await rig.configure({ excludeGlobs: ['bin'] })
  const session = await rig.open({ a: '1', 'bin/tool': '1' })
  await session.turn('Edit', bash('printf 2 > a; printf 2 > bin/tool'))
  for (const line of ['/rewind preview step 1', '/rewind workspace step 1'])
    assert.match((await session.ok(line, approve)).text, /leaves them alone:\n {2}bin \(excluded\)/)
  assert.deepEqual(['a', 'bin/tool'].map(session.read), ['1', '2'])
})

test('an excluded folder that was deleted is flagged as lost, in the question and in the result', async () => {
  await rig.configure({ excludeGlobs: ['bin'] })
  const session = await rig.open({ 'bin/tool': '1' })
  const id = await session.checkpoint()
  await session.turn('Tidy up', bash('rm -r bin'))
  const { text, questions } = await session.ok(`/rewind workspace ${id}`, approve)
  for (const said of [questions[0].detail, text])
    assert.match(said, /WARNING: 1 path\(s\) are gone.*:\s+bin \(excluded\)/)
})

test('an edit made after a rewind that wrote no file is flagged as coming from outside', async () => {
  const session = await rig.open({ agent: '1', user: '1' })
  await session.turn('Edit', bash('printf 2 > agent'))
  await session.ok('/rewind session step 1', approve)
  await session.rows()
  session.edit({ user: '2' })
  assert.match((await session.ok('/rewind preview step 1')).text, /1 file\(s\) changed outside.*:\n {2}user\n/)
})

test('step N shows the prompt of that step, and says when it falls back on an earlier checkpoint', async () => {
  const session = await rig.open({ a: '0' })
  await session.turn('First', bash('printf 1 > a'), 'edited')
  await session.turn('Second', 'no edit')
  const { text } = await session.ok('/rewind preview step 2')
  assert.match(text, / · turn 1 · "First"\n/)
  assert.doesNotMatch(text, /WARNING/)

  session.edit({ b: 'by hand' })
  await rig.configure({ maxFiles: 1 })
  await session.turn('Third', bash('printf 2 > a'))
  await rig.configure({})
  const { questions } = await session.fails('/rewind step 1', /cancelled/)
  assert.match(questions[0].detail, /WARNING: that step has no checkpoint of its own.* · turn 2 · /s)
})

test('the question warns of another session that is at work in the same folder', async () => {
  const session = await rig.open({ a: '1' })
  const other = rig.attach(await rig.driver.openSession(session.cwd), session.cwd)
  const question = async () => (await session.fails('/rewind latest', /cancelled/)).questions[0].detail
  await other.turn('Think', async () => {
    assert.match(await question(), /an agent is still working/)
    return 'thought'
  })
  assert.doesNotMatch(await question(), /still working/)
})

test("after --files, the child's model is told that the other files stayed", async () => {
  const session = await rig.open({ a: '1', b: '1' })
  await session.turn('Edit', bash('printf 2 > a; printf 2 > b'))
  await rig.attach(childOf(await session.ok('/rewind step 1 --files a', approve)), session.cwd).turn('Go on')
  assert.match(
    rig.host.model.requests.at(-1).userTexts.join('\n'),
    /only partly restored.*\nFiles that were restored:\n {2}a\nThe state/,
  )
})

test('the files of a checkpoint from another session or the library come back by its id, with a warning', async () => {
  const storeDir = tempDir()
  await rig.configure({ snapshotDir: storeDir })
  const other = await rig.open({ a: 'other' })
  const theirs = await other.checkpoint()
  other.edit({ a: 'library' })
  const workspace = await openWorkspace({ root: other.cwd, storeDir })
  const { id } = await workspace.capture()
  await workspace.close()
  const session = rig.attach(await rig.driver.openSession(other.cwd), other.cwd)

  await session.fails(`/rewind ${theirs}`, new RegExp(`"/rewind workspace ${theirs}"`), approve)
  await session.fails(`/rewind workspace ${theirs.slice(0, 7)}`, /unknown checkpoint/, approve)
  await (await rig.open()).fails(`/rewind workspace ${theirs}`, /unknown checkpoint/, approve)
  assert.match(
    (await session.ok(`/rewind preview ${theirs}`)).text,
    /WARNING: this checkpoint was not taken in this session/,
  )
  await session.ok(`/rewind workspace ${theirs}`, approve)
  assert.equal(session.read('a'), 'other')
  await session.ok(`/rewind workspace ${id}`, approve)
  assert.equal(session.read('a'), 'library')
})

test('undo names the rewind that it takes back, and says so when its guard is gone', async () => {
  const session = await rig.open({ a: '1' })
  const id = await session.checkpoint()
  session.edit({ a: '2' })
  const child = rig.attach(childOf(await session.ok(`/rewind ${id}`, approve)), session.cwd)
  assert.match(
    (await child.fails('/rewind undo', /cancelled/)).questions[0].detail,
    new RegExp(`takes back the rewind to #${id}`),
  )
  await session.ok('/rewind clear', approve)
  await child.fails('/rewind undo', /nothing to undo: the guard .* pruned or cleared/, approve)
})

test('a workspace that was deleted comes back', async () => {
  const session = await rig.open({ 'src/a': '1' })
  const id = await session.checkpoint()
  rmSync(session.cwd, { recursive: true })
  await session.ok(`/rewind ${id}`, approve)
  assert.equal(session.read('src/a'), '1')
})

test('a session says once what of value is not protected, and nothing of build output', async () => {
  const session = await rig.open({
    '.gitignore': 'dev.db\ndist/\n',
    'dev.db': Buffer.alloc(2 ** 21),
    'dist/app.js': '',
  })
  await session.turn('Edit', bash('printf 1 > a'), bash('printf 2 > a'))
  await session.turn('Edit on', bash('printf 3 > a'))
  const said = (await session.history()).filter(({ type }) => type === 'command/done').map(({ data }) => data.text)
  assert.deepEqual(said, ['checkpoint: not protected, so a rewind cannot bring back: dev.db (ignored)'])
})

test(
  'the question flags a background job and the file that it holds open',
  { skip: process.platform !== 'linux' },
  async () => {
    const session = await rig.open({ log: 'old' })
    const job = call('bash', {
      command: 'exec 3> log; echo new >&3; while [ ! -e stop ]; do sleep 0.1; done',
      description: 'Serve',
      run_in_background: true,
    })
    await session.turn('Serve', job, bash('until grep -q new log; do sleep 0.1; done'))
    const { questions } = await session.fails('/rewind workspace step 1', /cancelled/, () => ({ selected: [] }))
    assert.match(
      questions[0].detail,
      /a background job is still running[^]*open in a running program.*: log \(\w+, process \d+\)/,
    )
  },
)

test('the list shows where checkpoints were pruned', async () => {
  await rig.configure({ maxSnapshots: 1 })
  const session = await rig.open({ a: '0' })
  await session.turn('Edit', ...[1, 2, 3, 4].map(step => bash(`printf ${step} > a`)))
  assert.match((await session.ok('/rewind')).text, /printf 1 .*\n… 2 checkpoint\(s\) pruned here\n#.*printf 4 /)
})

test('only "/rewind config" restores settings, and it brings back no former default', async () => {
  await rig.configure({ maxSnapshots: 2 })
  const session = await rig.open({ a: '1' })
  const id = await session.checkpoint()
  await rig.configure({})
  session.edit({ a: '2' })
  const count = async () => (await rig.config()).maxSnapshots
  for (const line of [`/rewind ${id}`, '/rewind undo'])
    assert.equal((await session.ok(line, approve), await count()), 'unlimited')
  assert.match((await session.ok(`/rewind config ${id}`, approve)).questions[0].detail, /for every workspace/)
  assert.equal(await count(), 2)
  session.edit({ a: 'mine' })
  await session.ok('/rewind undo', approve)
  assert.deepEqual([await count(), session.read('a')], ['unlimited', 'mine'])

  const store = openStore({ root: session.cwd, snapshotDir: join(rig.host.home, 'dsh-checkpoint-rewind') })
  const old = await store.capture({ sessionId: session.id, config: { maxSnapshots: 50, listLimit: 4 } })
  await session.ok(`/rewind config ${old.id}`, approve)
  assert.deepEqual([await count(), (await rig.config()).listLimit], ['unlimited', 4])
})
