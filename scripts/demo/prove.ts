import assert from 'node:assert/strict'
import { globSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { tempRepo } from '../../__test__/support/programs.ts'
import { call } from '../../__test__/support/scripted-model.ts'
import { demoHost } from './host.ts'
import { fixTotal, inOrder, read, regressionTest, shop, type Say } from './sample.ts'

export async function showProof(say: Say): Promise<void> {
  // Unlike the rest of the demo's folders, this one stays, for the reader to open.
  const storeDir = mkdtempSync(join(tmpdir(), 'retake-demo-'))
  const writeTest = call('write', { file_path: 'total.test.js', content: regressionTest })
  const host = await demoHost(
    inOrder(writeTest, ...fixTotal, call('repro_run', { command: ['node', '--test'] }), 'Proven.'),
  )
  try {
    const patch = [{ id: 'retake-repro', config: { storeDir } }]
    const { code, stderr } = await host.headless('Fix the total, and prove it.', { cwd: tempRepo(shop), patch })
    assert.equal(code, 0, stderr)
    const reply = host.model.requests.at(-1)!.toolResults.at(-1)
    const [found] = globSync('**/report.json', { cwd: storeDir })
    assert.ok(found, reply)
    const { verdict } = JSON.parse(read(storeDir, found)) as { verdict: string }
    assert.equal(verdict, 'proven', reply)
    say(
      'The agent wrote a regression test, fixed total.js and called repro_run, which ran node --test without and with the fix.',
    )
    say(`Verdict: ${verdict}.`)
    say(`Evidence: ${join(storeDir, dirname(found), 'report.md')}`)
  } finally {
    await host.close()
  }
}
