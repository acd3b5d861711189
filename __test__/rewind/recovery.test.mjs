// Rewinds that meet a killed restore, a damaged store or a host that cannot fork.
import assert from 'node:assert/strict'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, beforeEach, test } from 'node:test'
import { approve } from '../support/driver.ts'
import { projectRoot, tempDir } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { bash, guardOf, startRig } from './rig.mjs'

const rig = await startRig()
after(rig.close)
beforeEach(() => rig.configure({}))

const NAMES = Array.from({ length: 400 }, (_, index) => `file${String(index).padStart(3, '0')}`)
const allOf = content => Object.fromEntries(NAMES.map(name => [name, content]))
const contentsOf = session => [...new Set(NAMES.map(session.read))].toSorted()

const DIE_AT_FIRST_WRITE = `
  import { readFileSync } from 'node:fs'
  import { openWorkspace } from 'dsh-retake'
  const [root, id, first] = process.argv.slice(1)
  void (await openWorkspace({ root })).restore(id)
  await new Promise(setImmediate)
  while (readFileSync(first, 'utf8') !== 'old');
  process.kill(process.pid, 'SIGKILL')`

/** On a loaded machine the restore may end before the kill lands, so this tries until the files are mixed. */
async function killRestore(session, id) {
  do {
    session.edit(allOf('new'))
    const argv = [
      process.execPath,
      '--input-type=module',
      '-e',
      DIE_AT_FIRST_WRITE,
      session.cwd,
      id,
      join(session.cwd, NAMES[0]),
    ]
    assert.equal((await run(argv, { cwd: projectRoot, env: rig.host.env })).stderr, '')
  } while (contentsOf(session).length === 1)
}

test('a killed restore is reported at the next use, and can be undone or finished', async () => {
  const session = await rig.open(allOf('old'))
  const id = await session.checkpoint()
  await killRestore(session, id)
  assert.match(
    (await session.ok('/rewind')).text,
    new RegExp(`warning: a restore to #${id} was interrupted.*/rewind finish.*/rewind undo`),
  )
  await session.turn('Hello')
  assert.ok(
    (await session.history()).some(
      ({ data }) => data.kind === 'error' && /^checkpoint: a restore .* was interrupted/.test(data.text),
    ),
  )
  await session.fails('/rewind undo', /cancelled/)
  assert.deepEqual(contentsOf(session), ['new', 'old'])
  await session.ok('/rewind undo', approve)
  assert.deepEqual(contentsOf(session), ['new'])

  await killRestore(session, id)
  await session.fails('/rewind clear', new RegExp(`1 checkpoint\\(s\\) stay.*\\n {2}${id}`), approve)
  await session.ok('/rewind finish', approve)
  assert.deepEqual([contentsOf(session), readdirSync(session.cwd).toSorted()], [['old'], NAMES])
  assert.doesNotMatch((await session.ok('/rewind')).text, /warning/)
})

test('a damaged store is reported, and checkpoints start afresh', async () => {
  const snapshotDir = tempDir()
  await rig.configure({ snapshotDir })
  const session = await rig.open({ a: '1' })
  await session.checkpoint()
  for (const entry of readdirSync(snapshotDir, { recursive: true, withFileTypes: true })) {
    if (entry.isFile() && entry.name.endsWith('.db'))
      writeFileSync(join(entry.parentPath, entry.name), Buffer.alloc(8192))
  }
  await session.fails('/rewind', /STORE_DAMAGED/)
  await session.ok('/checkpoint')
  await session.turn('Edit', bash('printf 2 > a'))
  assert.ok((await session.history()).some(({ data }) => data.kind === 'error' && /damaged/i.test(data.text)))
  await session.ok('/rewind workspace step 1', approve)
  assert.equal(session.read('a'), '1')
})

test('a restore that fails leaves the config and the session alone', async () => {
  const session = await rig.open({ a: '1', b: '1' })
  const id = await session.checkpoint()
  session.edit({ a: '2' })
  await rig.configure({ listLimit: 3, preRewindCheckpoint: 'require' })
  const sessionCount = () => rig.driver.evaluate(ctx => ctx.get('sessions').list().length)
  const sessions = await sessionCount()
  await session.fails(`/rewind ${id}`, /failed to restore.*GUARD_INCOMPLETE.*Nothing was changed/s, async question => {
    await rig.configure({ listLimit: 3, preRewindCheckpoint: 'require', maxFileBytes: 5 })
    session.edit({ b: 'grew while the question was open' })
    return approve(question)
  })
  assert.deepEqual([session.read('a'), (await rig.config()).listLimit, await sessionCount()], ['2', 3, sessions])
})

test('a fork that fails is an error, though the files stay restored and the guard is named', async t => {
  const session = await rig.open({ a: '1' })
  const id = await session.checkpoint()
  session.edit({ a: '2' })
  await rig.driver.evaluate(ctx => {
    globalThis.allowSessions = ctx.on('session/created', () => {
      throw new Error('no more sessions')
    })
  })
  t.after(() => rig.driver.evaluate(() => void globalThis.allowSessions()))
  const outcome = await session.fails(
    `/rewind ${id}`,
    /only partly restored.*\nrestored 1.*session: failed \(.*no more sessions/s,
    approve,
  )
  assert.equal(session.read('a'), '1')
  await session.ok(`/rewind workspace ${guardOf(outcome)}`, approve)
  assert.equal(session.read('a'), '2')
})
