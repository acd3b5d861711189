// Eight processes at once on one workspace, one checkout and one cassette.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../__test__/support/files.ts'
import { retake, run } from '../../__test__/support/programs.ts'
import { assertCallsSurvive, caller } from './cassettes.ts'
import { assertTidy, fixedCheckout, PROVE } from './proofs.ts'
import { answer, count, drill, scaled } from './rig.ts'
import { assertVerifies, checkpoint, contents, edit, withWorkspace } from './trees.ts'

async function eightAtOnce<Result>(work: (number: number) => Promise<Result>): Promise<Result[]> {
  const running = Array.from({ length: 8 }, (_, number) => work(number))
  await Promise.allSettled(running)
  return Promise.all(running)
}

await drill('8 processes on one workspace', async () => {
  const place = { root: tempDir(), storeDir: tempDir() }
  edit(place.root, 200)
  const acknowledged: { id: string; file: string; text: string }[] = []
  await eightAtOnce(async number => {
    const file = `owned by ${number}`
    for (let round = 0; round < scaled(10); round++) {
      const [text, unsaved] = [`round ${round}`, `unsaved in round ${round}`]
      writeFileSync(join(place.root, file), text)
      const { id } = await checkpoint<{ id: string }>(place, 'create', '--note', `${number} ${text}`)
      writeFileSync(join(place.root, file), unsaved)
      const { guard } = await checkpoint<{ guard: string }>(place, 'restore', id, '--yes', '--file', file)
      assert.equal(readFileSync(join(place.root, file), 'utf8'), text)
      acknowledged.push({ id, file, text }, { id: guard, file, text: unsaved })
      await checkpoint(place, round % 2 === 0 ? 'prune' : 'verify')
      count('commands', 3)
    }
  })
  await assertVerifies(place)
  for (const { id, file, text } of acknowledged) {
    await withWorkspace(place, workspace => workspace.restore(id, { files: [file] }))
    assert.equal(readFileSync(join(place.root, file), 'utf8'), text)
    count('checkpoints and guards read back')
  }
})

await drill('8 proofs of one checkout', async () => {
  const [checkout, store] = [fixedCheckout(), tempDir()]
  const before = contents(checkout)
  const where = ['--workspace', checkout, '--store', store]
  for (const { code, stdout, stderr } of await eightAtOnce(() =>
    retake(['repro', 'run', '--json', ...where, ...PROVE]),
  )) {
    if (code === 0) await answer(['repro', 'report', JSON.parse(stdout).runId, ...where])
    else assert.match(stderr + stdout, /LOCK_BUSY/)
    count(code === 0 ? 'proven' : 'told that the lock is busy')
  }
  assertTidy(checkout, before, store)
})

await drill('8 writers of one cassette', async () => {
  const file = join(tempDir(), 'calls.cassette.jsonl')
  const writers = await eightAtOnce(() => run([process.execPath, caller, 'record', file, '24']))
  const [winner, ...others] = writers.toSorted((a, b) => a.code! - b.code!)
  assert.equal(winner!.code, 0, winner!.stderr)
  for (const { stdout, stderr } of others) assert.match(stdout + stderr, /^\D.*(writer lock|exists)/s)
  count('refused', others.length)
  await assertCallsSurvive(file, winner!.stdout)
})
