import assert from 'node:assert/strict'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Store } from '../../dist/checkpoint/store.js'
import { noteCallEnd, wordsOf } from '../../dist/rewind/call-end.js'
import { tempDir, writeFiles } from '../support/files.ts'

test('a scan that runs after a call has returned credits it with no later write', async () => {
  const root = tempDir({ 'sub/inner': 'old', named: 'old', 'only named': 'old', unnamed: 'old', later: 'old' })
  const store = new Store({ root, snapshotDir: tempDir() })
  const calls = [{ name: 'bash', callId: '1', summary: '' }]
  const { id } = await store.call('capture', { label: { kind: 'mutation', calls } })
  writeFiles(root, { named: 'agent', unnamed: 'agent', 'sub/inner': 'agent' })
  const end = await noteCallEnd(
    root,
    wordsOf(`cat "only named" >${join(root, 'named')} ../outside; cd sub; sed -i 's/a/b/' inner; echo 'done'`),
  )
  const left = (await new Store({ root, snapshotDir: tempDir() }).call('capture', { label: {} })).tree

  // The file system's clock moves in ticks.
  await sleep(30)
  writeFiles(root, {
    named: 'mine',
    'only named': 'mine',
    later: 'mine',
    'sub/inner': 'mine',
    'new/other': 'mine',
    'new/folder/file': 'mine',
  })
  symlinkSync('later', join(root, 'link'))
  await store.call('settle', { id, callId: '1', end })
  const [record] = await store.call('list', {})
  assert.deepEqual([record.calls[0].changed, record.after], [['named', 'sub/inner', 'unnamed'], left])
})
