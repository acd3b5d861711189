// The row under other configs and hosts: each test boots its own.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { approve } from '../support/driver.ts'
import { tempDir } from '../support/files.ts'
import { startHeadless } from '../support/headless-driver.ts'
import { createHost } from '../support/host.ts'
import { OLDEST, CURRENT } from '../support/releases.ts'
import { call } from '../support/scripted-model.ts'
import { startWeb } from '../support/web-driver.ts'
import { bash, idOf, startRig, write } from './rig.mjs'

const row = config => ({ id: 'checkpoint-rewind', config })

async function rigFor(t, options) {
  const rig = await startRig(startHeadless, options)
  t.after(rig.close)
  return rig
}

test('the config has its defaults, and refuses what the old plugin refused', async () => {
  const { Config } = await import('dsh-retake/rewind')
  const { maxSnapshots, maxSnapshotBytes, listLimit, preRewindCheckpoint, autoCheckpoint } = Config({})
  assert.deepEqual(
    [maxSnapshots, maxSnapshotBytes, listLimit, preRewindCheckpoint, autoCheckpoint],
    ['unlimited', 536870912, 10, 'warn', { enabled: true, intervalMinutes: 0 }],
  )
  const bad = {
    provider: ['svn'],
    gitBin: [''],
    maxSnapshots: [0, 1.5, NaN],
    maxSnapshotBytes: [1023],
    pruneOnTurnEnd: ['yes'],
    mutationTools: [[''], 'bash'],
    excludeGlobs: [[1]],
    confirmVia: ['none'],
    listLimit: [0, 101],
    preRewindCheckpoint: [false],
    workspaceRestore: ['hard'],
    autoCheckpoint: [{ intervalMinutes: 10_081 }, { intervalMinutes: -1 }],
    diffRenderer: ['x'],
  }
  for (const [key, values] of Object.entries(bad))
    for (const value of values) assert.throws(() => Config({ [key]: value }), new RegExp(key), `${key}: ${value}`)
})

test('a one-shot run stops on a bad config, stores nothing when disabled, and shows a failed capture on stderr', async t => {
  const host = await createHost(({ toolResults }) => [write('c', '1'), 'done'][toolResults.length])
  t.after(host.close)
  const run = config => host.headless('Write.', { cwd: tempDir({ a: '1', b: '1' }), patch: [row(config)] })

  const refused = await run({ listLimit: 0 })
  assert.deepEqual([refused.code, host.model.requests.length], [1, 0])
  assert.match(refused.stderr, /listLimit/)

  assert.deepEqual(await run({ enabled: false }), { code: 0, stdout: 'done\n', stderr: '' })
  assert.ok(!host.model.requests[0].toolNames.includes('checkpoint'))
  assert.ok(!existsSync(join(host.home, 'dsh-checkpoint-rewind')))

  const failed = await run({ maxFiles: 1, preRewindCheckPoint: 'require' })
  assert.deepEqual([failed.code, failed.stdout], [0, 'done\n'])
  assert.match(
    failed.stderr,
    /^dsh-retake: .*no config key preRewindCheckPoint.*\ndsh-retake: checkpoint: capture failed.*LIMIT_EXCEEDED.*\n$/,
  )
})

test('run_code counts as a mutation; with no settings service the config is restored in memory', async t => {
  const patch = [{ id: 'settings', disabled: true }]
  const rig = await rigFor(t, {
    patch: [...patch, row({ autoCheckpoint: { enabled: false } })],
    env: { DSH_TOOLS_MODE: 'ptc' },
  })
  const session = await rig.open({ a: 'one' })
  const code = `(await import('node:fs')).writeFileSync(${JSON.stringify(join(session.cwd, 'a'))}, 'two')`
  await session.turn('Run it', call('run_code', { code, description: 'Write past the hooks' }))
  assert.equal(session.read('a'), 'two')
  const [{ kind, triggerTool }] = await session.records()
  assert.deepEqual([kind, triggerTool], ['mutation', 'run_code'])

  await rig.restart({ patch })
  const id = idOf((await session.rows())[0])
  await session.ok(`/rewind ${id}`, approve)
  assert.equal(session.read('a'), 'one')
  const { text } = await session.ok(`/rewind config ${id}`, approve)
  assert.match(text, /config: restored in memory only.*\n {2}autoCheckpoint/)
  assert.ok(
    !existsSync(join(rig.host.home, 'settings.yaml')) ||
      !readFileSync(join(rig.host.home, 'settings.yaml'), 'utf8').includes('autoCheckpoint'),
  )
})

test('with nobody to answer, nothing changes, and the log gets no event that the host does not know', async t => {
  const rig = await rigFor(t, { answers: false })
  const session = await rig.open({ a: '1' })
  await session.turn('Edit', bash('printf 2 > a'))
  session.edit({ a: '3' })
  await session.fails('/rewind latest', /cancelled: no answer came/)
  await session.fails('/rewind clear', /cancelled: no answer came/)
  assert.equal(session.read('a'), '3')
  await rig.restart()
  assert.deepEqual(
    (await session.history()).filter(({ type }) => /^checkpoint|retake/.test(type)),
    [],
  )
})

/** A row that registers `/name`. A late one does so after ours has loaded. */
function rival(name, isLate) {
  const source = `
    export const inject = ['commands', ...${JSON.stringify(isLate ? ['retakeRewind'] : [])}]
    export function apply(ctx) {
      ctx.commands.register({ name: '${name}', description: 'Theirs', handler: () => ({ kind: 'success', text: 'theirs' }) })
    }`
  return { id: `rival-${name}`, name: pathToFileURL(join(tempDir({ 'rival.mjs': source }), 'rival.mjs')).href }
}

for (const release of [CURRENT, OLDEST]) {
  test(`on DSH ${release.version}, another plugin keeps its /undo and /rewind, and ours get a prefix`, async t => {
    const rig = await startRig(
      startWeb,
      { patch: [{ insert: [rival('undo', false), rival('rewind', true)] }] },
      release,
    )
    t.after(rig.close)
    const session = await rig.open({ 'a /undo b': '1' })
    await session.turn('Edit', bash('printf 2 > "a /undo b"'))
    for (const line of ['/undo', '/rewind']) assert.equal((await session.ok(line)).text, 'theirs')

    assert.match(
      (await session.ok('/checkpoint try /undo first')).text,
      /note: try \/undo first\n[^]*"\/retake-rewind /,
    )
    assert.match((await session.ok('/retake-rewind')).text, /~a \/undo b[^]*"\/retake-undo" takes back/)
    assert.match((await session.ok('/retake-rewind bisect grep -q 1 "a /undo b"')).text, /in DSH: \/retake-rewind /)
    await session.fails('/retake-rewind step', /usage: \/retake-rewind /)
    await session.ok('/retake-undo', approve)
    assert.equal(session.read('a /undo b'), '1')
    assert.match((await session.ok('/redo', approve)).text, /to take this back: \/retake-rewind undo/)
    assert.match((await rig.driver.stop()).stderr, /another plugin has \/undo, so ours is \/retake-undo/)
  })
}
