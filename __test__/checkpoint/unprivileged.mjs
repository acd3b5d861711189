// Run by damage.test.mjs. Root may read and write anything, so it gives that up once the engine is loaded.
import assert from 'node:assert/strict'
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openWorkspace } from '../../dist/index.js'

const NOBODY = 65534
const home = process.argv[2]
const root = join(home, 'own')
const at = path => join(root, path)

if (process.getuid() === 0) {
  process.setgid(NOBODY)
  process.setuid(NOBODY)
}

for (const folder of ['locked', 'closed']) mkdirSync(at(folder), { recursive: true })
for (const path of ['locked/a', 'secret', 'later']) writeFileSync(at(path), '1')
chmodSync(at('locked'), 0o555)
for (const path of ['secret', 'closed']) chmodSync(at(path), 0)

try {
  const workspace = await openWorkspace({ root })
  const { id, skipped } = await workspace.capture()
  assert.deepEqual(skipped, [
    { path: 'closed', reason: 'unreadable' },
    { path: 'secret', reason: 'unreadable' },
  ])

  for (const path of ['locked/a', 'later']) writeFileSync(at(path), '2')
  chmodSync(at('later'), 0)
  await assert.rejects(workspace.restore(id), { code: 'GUARD_INCOMPLETE' })
  chmodSync(at('later'), 0o400)
  await workspace.restore(id, { exact: true })
  assert.deepEqual(
    [readFileSync(at('locked/a'), 'utf8'), statSync(at('locked')).mode & 0o777, statSync(at('secret')).size],
    ['1', 0o555, 1],
  )

  const setWritable = bits => {
    for (const name of readdirSync(process.env.DSH_HOME, { recursive: true })) {
      const path = join(process.env.DSH_HOME, name)
      chmodSync(path, (statSync(path).mode & 0o500) | bits)
    }
  }
  chmodSync(at('later'), 0o600)
  writeFileSync(at('later'), '3')
  setWritable(0)
  try {
    assert.equal((await workspace.list())[0].id, id)
    assert.deepEqual(
      (await workspace.diff(id)).files.map(({ hunks }) => hunks[0].lines.filter(line => line[0] !== '\\')),
      [['-1', '+3']],
    )
    await assert.rejects(workspace.capture(), { code: 'PERMISSION_DENIED' })
  } finally {
    setWritable(0o200)
  }

  chmodSync(process.env.DSH_HOME, 0)
  await assert
    .rejects(workspace.list(), { code: 'PERMISSION_DENIED' })
    .finally(() => chmodSync(process.env.DSH_HOME, 0o700))
} finally {
  for (const folder of ['locked', 'closed']) chmodSync(at(folder), 0o755)
}
