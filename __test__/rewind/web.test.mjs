import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { approve } from '../support/driver.ts'
import { startWeb } from '../support/web-driver.ts'
import { bash, childOf, idOf, startRig, write } from './rig.mjs'

const rig = await startRig(startWeb)
after(rig.close)

test('in the web profile a write is listed and rewound, and the child can be prompted at once and after a restart', async () => {
  const session = await rig.open({ 'a.txt': 'one\n' })
  await session.turn('Write a file', write('b.txt', 'b\n'))
  await session.turn('Spoil it', bash('echo two > a.txt'))
  const rows = (await session.rows()).filter(row => / · (write|bash)/.test(row))
  assert.match(rows[0], / · write b\.txt · \+b\.txt$/)

  await session.fails(`/rewind ${idOf(rows[1])}`, /cancelled/)
  assert.equal(session.read('a.txt'), 'two\n')
  const child = rig.attach(childOf(await session.ok(`/rewind ${idOf(rows[1])}`, approve)), session.cwd)
  const titleOf = async ({ id }) =>
    (await rig.driver.request('session/list', {})).items.find(({ sessionId }) => sessionId === id).projections.values
      .title
  assert.equal(await titleOf(child), `Rewound #${idOf(rows[1])}: ${await titleOf(session)}`)
  await child.turn('Do better', bash('cat a.txt; echo three > a.txt'))
  const { userTexts, toolResults } = rig.host.model.requests.at(-1)
  assert.match(toolResults.at(-1), /^one/)
  assert.match(userTexts.join('\n'), /Write a file.*rewound.*Do better/s)
  assert.doesNotMatch(userTexts.join('\n'), /Spoil it/)
  const items = await rig.driver.evaluate(ctx =>
    ctx
      .get('workspaceRegistry')
      .list()
      .map(({ path, sessionIds }) => ({ path, sessionIds })),
  )
  assert.ok(items.find(({ path }) => path === session.cwd).sessionIds.includes(child.id))

  const fresh = rig.attach(childOf(await session.ok(`/rewind session ${idOf(rows[0])}`, approve)), session.cwd)
  await fresh.turn('From the top', bash('true'))
  assert.doesNotMatch(rig.host.model.requests.at(-1).userTexts.join('\n'), /Write a file/)

  const listed = (await child.rows()).map(idOf)
  assert.equal((await rig.restart()).stderr, '')
  child.edit({ 'a.txt': 'edited while the host was down' })
  assert.deepEqual((await child.rows()).map(idOf), listed)
  await child.ok('/rewind workspace latest', approve)
  assert.equal(child.read('a.txt'), 'three\n')
  for (const resumed of [session, child]) await resumed.turn('Still there?')
})

test('the child of a rewind keeps the model that the user picked', async () => {
  const session = await rig.open({ 'a.txt': 'one\n' })
  await session.turn('Hello')
  const [began, picked] = [rig.host.model.requests.at(-1).body.model, 'deepseek-v4-pro']
  await rig.driver.request('session/selectModel', {
    sessionId: session.id,
    provider: 'deepseek-official',
    model: picked,
  })
  await session.turn('Spoil it', bash('echo two > a.txt'))
  const child = rig.attach(childOf(await session.ok('/rewind step 1', approve)), session.cwd)
  await child.turn('Do better')
  assert.deepEqual([began === picked, rig.host.model.requests.at(-1).body.model], [false, picked])
})
