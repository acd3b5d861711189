import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from './support/files.ts'
import { createHost } from './support/host.ts'
import { call } from './support/scripted-model.ts'

test('a host with the bundle installed boots quietly and runs an agent', async t => {
  const steps = [call('write', { file_path: 'hello.txt', content: 'hello\n' }), 'all done']
  const host = await createHost(({ toolResults }) => steps[toolResults.length])
  t.after(host.close)
  const cwd = tempDir()

  assert.deepEqual(await host.headless('Greet.', { cwd }), { code: 0, stdout: 'all done\n', stderr: '' })
  assert.equal(readFileSync(join(cwd, 'hello.txt'), 'utf8'), 'hello\n')
})
