import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { projectRoot, tempDir } from './support/files.ts'
import { run } from './support/programs.ts'

test('npm start shows the three jobs, and leaves the evidence where it says', async () => {
  const { code, stdout, stderr } = await run([process.execPath, join(projectRoot, 'scripts', 'demo', 'main.ts')], { env: { TMPDIR: tempDir() } })
  assert.equal(code, 0, stdout + stderr)
  assert.match(stdout, /0 model calls made, 6 saved[^]*restored 2 files[^]*Verdict: proven/)
  assert.match(readFileSync(/Evidence: (.*)/.exec(stdout)[1], 'utf8'), /counts each item as often as it is ordered/)
})
