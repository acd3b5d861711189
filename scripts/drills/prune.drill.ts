// Kills prunes of a store whose checkpoints share content. What is still listed must be whole, and the next prune must finish the job.
import assert from 'node:assert/strict'
import { cpSync, rmSync } from 'node:fs'
import { tempDir } from '../../__test__/support/files.ts'
import { Killer } from './killer.ts'
import { answer, count, drill, random } from './rig.ts'
import { assertRestores, assertVerifies, at, contents, edit, withWorkspace, type Contents } from './trees.ts'

const TAKEN = 12
const KEPT = 3

await drill('kill -9 during a prune', async () => {
  const place = { root: tempDir(), storeDir: tempDir() }
  const states = new Map<string, Contents>()
  for (let taken = 0; taken < TAKEN; taken++) {
    edit(place.root, 120, 1 << 20)
    states.set((await withWorkspace(place, workspace => workspace.capture())).id, contents(place.root))
  }
  const newest = [...states.keys()].slice(-KEPT)
  const unpruned = tempDir()
  cpSync(place.storeDir, unpruned, { recursive: true })

  const prune = ['checkpoint', 'prune', '--max-snapshots', `${KEPT}`, ...at(place)]
  const listed = async (): Promise<string[]> =>
    (await withWorkspace(place, workspace => workspace.list())).map(({ id }) => id)
  const killer = new Killer(90)
  while (!killer.isDone) {
    rmSync(place.storeDir, { recursive: true })
    cpSync(unpruned, place.storeDir, { recursive: true })
    const { killed } = await killer.retake(prune)
    await assertVerifies(place)
    const left = await listed()
    assert.deepEqual(left.slice(-KEPT), newest, 'a checkpoint within the quota is gone')
    if (killed) count(left.length === TAKEN ? 'cut before the commit' : 'cut after it')
    if (random.below(2) === 0) {
      await answer(prune)
      assert.deepEqual(await listed(), newest)
    }
    const id = random.pick(await listed())
    await assertRestores(place, id, states.get(id)!)
  }
})
