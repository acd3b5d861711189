import assert from 'node:assert/strict'
import { createHash, randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { approve } from '../support/driver.ts'
import { writeFiles } from '../support/files.ts'
import { childOf, idOf, startRig } from './rig.mjs'

const rig = await startRig()
after(rig.close)

/** Stores one copy record for `session`, laid out as dsh-checkpoint-rewind 0.6.15 does. */
function writeOldCheckpoint(session, content, fields) {
  const [id, ref] = [randomUUID(), randomUUID()]
  const folder = `dsh-checkpoint-rewind/${createHash('sha256').update(session.cwd).digest('hex').slice(0, 16)}/${ref}`
  const bytes = Buffer.byteLength(content)
  const record = {
    id,
    ref,
    sessionId: session.id,
    cwd: session.cwd,
    time: Date.now(),
    provider: 'copy',
    files: 1,
    bytes,
    tree: null,
    ...fields,
  }
  writeFiles(rig.host.home, {
    [`${folder}/a.txt`]: content,
    [`${folder}/manifest.json`]: JSON.stringify({
      id: ref,
      base: null,
      files: [{ rel: 'a.txt', size: bytes, mtimeMs: 1.5, mode: 0o100644 }],
      bytes,
    }),
    'storages/checkpoints.json': JSON.stringify({
      unit: { name: 'checkpoints', version: 2 },
      global: null,
      tables: { checkpoints: { [id]: record } },
    }),
  })
  return id.slice(0, 8)
}

test("the old plugin's checkpoint is listed and restores all three states, and its records are never written", async () => {
  await rig.configure({ autoCheckpoint: { enabled: false } })
  const session = await rig.open({ 'a.txt': 'now' })
  await session.turn('First')
  await session.turn('Second')
  const history = await session.history()
  const id = writeOldCheckpoint(session, 'then', {
    kind: 'auto',
    triggerTool: 'auto',
    turn: 2,
    step: 1,
    seq: history.findLast(({ type }) => type === 'step/start').seq + 1,
    stepEndSeq: history.findLast(({ type }) => type === 'step/end').seq,
    sessionBoundary: history.find(({ type }) => type === 'turn/end').seq,
    config: {
      listLimit: 7,
      snapshotDir: 'elsewhere',
      mutationTools: ['bash', 'write', 'edit', 'str_replace_editor', 'pwsh', 'terminal_send'],
    },
  })
  const medium = () => readFileSync(join(rig.host.home, 'storages/checkpoints.json'), 'utf8')
  const before = medium()
  assert.deepEqual((await session.rows()).map(idOf), [id])

  const child = childOf(await session.ok('/rewind step 1', approve))
  assert.equal(session.read('a.txt'), 'then')
  assert.match((await session.ok(`/rewind diff ${id} latest`)).text, /a\.txt \(changed/)
  await session.ok(`/rewind config ${id}`, approve)
  const { listLimit, snapshotDir, mutationTools } = await rig.config()
  assert.deepEqual([listLimit, snapshotDir, mutationTools], [7, '', ['*']])
  assert.equal((await rig.driver.history(child)).filter(({ type }) => type === 'turn/end').length, 1)

  const { text, questions } = await session.ok('/rewind clear', approve)
  for (const said of [questions[0].detail, text])
    assert.match(said, /1 checkpoint\(s\) of dsh-checkpoint-rewind are only hidden/)
  assert.deepEqual([await session.rows(), medium()], [[], before])
})

test('unloading the row takes away its commands and its tool, and a forked child lives on', async () => {
  await rig.configure({})
  const session = await rig.open({ 'a.txt': 'one' })
  const id = await session.checkpoint()
  const child = rig.attach(childOf(await session.ok(`/rewind ${id}`, approve)), session.cwd)
  const setDisabled = disabled =>
    rig.driver.evaluate(async (ctx, value) => {
      const loader = ctx.get('loader')
      await [...loader.entries()].find(({ options }) => options.id === 'checkpoint-rewind').update({ disabled: value })
      await loader.await()
    }, disabled)

  await setDisabled(true)
  await assert.rejects(session.run('/rewind'), /unknown command/)
  assert.ok(await rig.driver.evaluate((ctx, childId) => ctx.get('agents').get(childId) !== undefined, child.id))
  await child.turn('Hello')
  assert.ok(!rig.host.model.requests.at(-1).toolNames.includes('checkpoint'))

  await setDisabled(false)
  assert.equal((await session.rows()).map(idOf)[0], id)
  assert.equal((await rig.config()).listLimit, 10)
  assert.equal((await rig.driver.stop()).stderr, '')
})
