import assert from 'node:assert/strict'
import { chmodSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { projectRoot, tempDir } from './support/files.ts'
import { run } from './support/programs.ts'

test('npm start shows the three jobs, and leaves the evidence where it says', async () => {
  const { code, stdout, stderr } = await run([process.execPath, join(projectRoot, 'scripts', 'demo', 'main.ts')], {
    env: { TMPDIR: tempDir() },
  })
  assert.equal(code, 0, stdout + stderr)
  assert.match(stdout, /in DSH 0\.2\.1[^]*0 model calls made, 6 saved[^]*restored 2 files[^]*Verdict: proven/)
  assert.doesNotMatch(stdout, /unconfined/)
  assert.match(readFileSync(/Evidence: (.*)/.exec(stdout)[1], 'utf8'), /counts each item as often as it is ordered/)
})

test('npm start runs where bubblewrap does not, and says what it did instead', async () => {
  const folder = tempDir({ bwrap: '#!/bin/sh\nexit 1\n' })
  chmodSync(join(folder, 'bwrap'), 0o755)
  const env = { TMPDIR: tempDir(), PATH: folder + delimiter + process.env.PATH }
  const { code, stdout, stderr } = await run([process.execPath, join(projectRoot, 'scripts', 'demo', 'main.ts')], {
    env,
  })
  assert.equal(code, 0, stdout + stderr)
  assert.match(stdout, /commands run unconfined[^]*All three jobs worked/)
})
