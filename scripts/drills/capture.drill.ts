// Kills captures, first ones included. Whatever is listed afterwards must be whole, and whatever was acknowledged must be listed.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { tempDir } from '../../__test__/support/files.ts'
import { Killer } from './killer.ts'
import { count, drill } from './rig.ts'
import { assertRestores, assertVerifies, at, contents, edit, KEEP_ALL, withWorkspace, type Contents } from './trees.ts'

const ROUNDS_PER_STORE = 12

await drill('kill -9 during a capture', async () => {
  const killer = new Killer(130)
  while (!killer.isDone) {
    const place = { root: tempDir(), storeDir: tempDir() }
    const states: Contents[] = []
    const acknowledged: string[] = []
    for (let round = 0; round < ROUNDS_PER_STORE && !killer.isDone; round++) {
      edit(place.root, 150)
      states.push(contents(place.root))
      const { stdout } = await killer.retake([
        'checkpoint',
        'create',
        '--json',
        '--note',
        `${round}`,
        ...at(place),
        ...KEEP_ALL,
      ])
      if (stdout) acknowledged.push(JSON.parse(stdout).id)
      assert.deepEqual(contents(place.root), states[round], 'a capture changed the workspace')
      await assertVerifies(place)
      // Some kills then meet a store that has a history and a warm cache.
      if (round % 4 === 3)
        acknowledged.push(
          await withWorkspace(place, async workspace => (await workspace.capture({ note: `${round}` })).id),
        )
    }
    const listed = await withWorkspace(place, workspace => workspace.list())
    assert.deepEqual(
      acknowledged.filter(id => !listed.some(record => record.id === id)),
      [],
      'acknowledged checkpoints are gone',
    )
    count('checkpoints acknowledged', acknowledged.length)
    for (const { id, note } of listed) await assertRestores(place, id, states[Number(note)]!)
    for (const folder of Object.values(place)) rmSync(folder, { recursive: true })
  }
})
