// Kills proofs, and nothing that they started. A cleanup or the next proof must then leave no process, worktree or lock.
import assert from 'node:assert/strict'
import { tempDir } from '../../__test__/support/files.ts'
import { Killer } from './killer.ts'
import { assertTidy, fixedCheckout, PROVE } from './proofs.ts'
import { answer, assertNoSurvivors, count, drill, random } from './rig.ts'
import { contents } from './trees.ts'

interface Report {
  runId: string
  verdict: string
}

await drill('kill -9 during a proof', async () => {
  const [checkout, store] = [fixedCheckout(), tempDir()]
  const before = contents(checkout)
  const where = ['--workspace', checkout, '--store', store]
  const acknowledged: Report[] = []
  const killer = new Killer(100)
  while (!killer.isDone) {
    const { killed, stdout } = await killer.retake(['repro', 'run', '--json', ...where, ...PROVE])
    if (stdout) acknowledged.push(JSON.parse(stdout))
    // The proof after a kill is sometimes killed too, while it tidies up.
    const next = killed && !killer.isDone ? random.pick(['cleanup', 'cleanup', 'proof', 'kill']) : 'cleanup'
    if (next === 'kill') continue
    if (next === 'proof') acknowledged.push(await answer(['repro', 'run', ...where, ...PROVE]))
    else await answer(['repro', 'cleanup', ...where])
    if (killed) count(next === 'proof' ? 'tidied by the next proof' : 'tidied by cleanup')
    await assertNoSurvivors()
    assertTidy(checkout, before, store)
  }
  for (const { runId, verdict } of acknowledged) {
    assert.deepEqual(
      [verdict, (await answer<Report>(['repro', 'report', runId, ...where])).verdict],
      ['proven', 'proven'],
    )
    count('acknowledged reports checked')
  }
  const { runs } = await answer<{ runs: { status: string }[] }>(['repro', 'report', ...where])
  assert.deepEqual(
    runs.filter(({ status }) => status !== 'finished' && status !== 'interrupted'),
    [],
    'runs are listed as damaged or under way',
  )
})
