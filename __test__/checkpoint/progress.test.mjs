import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Store } from '../../dist/checkpoint/store.js'
import { tempDir } from '../support/files.ts'

test('a capture reports its progress by bytes too, so a few large files are not silent', async () => {
  const store = new Store({ root: tempDir({ large: new Uint8Array(16 << 20) }), snapshotDir: tempDir() })
  const report = Promise.withResolvers()
  await store.call('capture', {}, { onProgress: report.resolve })
  assert.match(await report.promise, /^1 files read, 16\.8 MB$/)
})
