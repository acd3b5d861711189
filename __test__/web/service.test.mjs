// What the tab's service answers over HTTP. No browser is needed.
import assert from 'node:assert/strict'
import { cpSync, readdirSync, statSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { openWorkspace } from 'dsh-retake'
import { projectRoot, tempDir, writeFiles } from '../support/files.ts'
import { createHost } from '../support/host.ts'
import { run } from '../support/programs.ts'
import { startWeb } from '../support/web-driver.ts'

async function startService(t, patch) {
  const host = await createHost(() => 'Ready.')
  t.after(host.close)
  const web = await startWeb(host, { patch })
  t.after(web.stop)
  return { host, web, ask: (method, request) => web.call(`retakeTimeline/${method}`, { request }) }
}

const storeDirOf = host => join(host.home, 'dsh-checkpoint-rewind')

async function capture(host, root) {
  const workspace = await openWorkspace({ root, storeDir: storeDirOf(host) })
  return workspace.capture().finally(() => workspace.close())
}

test('the service reads only workspaces that have checkpoints', async t => {
  const { host, web, ask } = await startService(t)
  const root = tempDir({ 'src/a.txt': 'a\n' })
  const elsewhere = tempDir({ 'private.txt': 'private words\n' })
  const { id } = await capture(host, root)
  const stores = () =>
    readdirSync(storeDirOf(host), { recursive: true }).filter(path =>
      statSync(join(storeDirOf(host), path)).isDirectory(),
    )
  const storesBefore = stores()
  writeFiles(root, { 'src/a.txt': 'b\n' })
  symlinkSync(elsewhere, join(root, 'link'), 'junction')

  assert.deepEqual(await ask('workspaces', {}), { enabled: true, roots: [root], own: [] })
  assert.deepEqual((await ask('diff', { root, from: id, file: 'src/a.txt' })).files[0].hunks[0].lines, ['-a', '+b'])

  for (const other of [elsewhere, join(root, 'src'), `${root}/../${basename(elsewhere)}`, join(root, 'link'), '.']) {
    const requests = { timeline: {}, totals: { spans: [] }, diff: { from: id }, preview: { id, exact: true } }
    for (const [method, request] of Object.entries(requests))
      await assert.rejects(ask(method, { root: other, ...request }), /NOT_FOUND: .* has no checkpoints/)
  }
  assert.deepEqual(stores(), storesBefore)

  for (const file of [
    `../${basename(elsewhere)}/private.txt`,
    join(elsewhere, 'private.txt'),
    'link/private.txt',
    undefined,
  ]) {
    assert.doesNotMatch(await ask('diff', { root, from: id, file }).then(JSON.stringify, String), /private words/)
  }

  const span = ['0'.repeat(64), '1'.repeat(64)]
  assert.deepEqual(await ask('totals', { root, spans: [span] }), [null])
  await assert.rejects(ask('totals', { root, spans: Array(201).fill(span) }), /boundary validation/)
  await assert.rejects(ask('timeline', { root, snapshotDir: elsewhere }), /boundary validation/)
  await assert.rejects(ask('read', { root }), /HTTP 404/)
  assert.equal((await web.stop()).stderr, '')
})

test('the service reads nothing while checkpoints are turned off', async t => {
  const { host, ask } = await startService(t, [{ id: 'checkpoint-rewind', config: { enabled: false } }])
  const root = tempDir({ 'a.txt': 'a\n' })
  await capture(host, root)
  assert.deepEqual(await ask('workspaces', {}), { enabled: false, roots: [], own: [] })
  await assert.rejects(ask('timeline', { root }), /NOT_FOUND/)
})

test('the root row loads where no host is installed', async () => {
  const cwd = tempDir()
  const shipped = readdirSync(projectRoot).filter(name => /^(dist|package\.json|retake\..*\.node)$/.test(name))
  for (const name of shipped)
    cpSync(join(projectRoot, name), join(cwd, 'node_modules', 'dsh-retake', name), { recursive: true })
  const script = "const { name, apply } = await import('dsh-retake'); console.log(name, typeof apply)"
  assert.deepEqual(await run([process.execPath, '--input-type=module', '-e', script], { cwd }), {
    code: 0,
    stdout: 'dsh-retake function\n',
    stderr: '',
  })
})
