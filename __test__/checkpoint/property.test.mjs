import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { seeded } from '../support/random.ts'
import { picture, posixOnly, setUp } from './support.mjs'

const NAMES = ['a', 'b', 'a.b', 'a-b', '公共', 'x y', '[id]', 'n\nl', '.hidden']

/** One random change somewhere below `root`. Few names, so that types often collide. */
function edit(random, root) {
  let folder = root
  for (;;) {
    const below = readdirSync(folder, { withFileTypes: true }).filter(entry => entry.isDirectory())
    if (below.length === 0 || random.below(3) === 0) break
    folder = join(folder, random.pick(below).name)
  }
  const path = join(folder, random.pick(NAMES))
  const found = lstatSync(path, { throwIfNoEntry: false })
  const remove = target => rmSync(target, { recursive: true, force: true })
  const content = () => random.text('ab\n\0', random.below(4)).repeat(random.pick([1, 1, 1, 100_000]))
  random.pick([
    () => (remove(path), writeFileSync(path, content())),
    () => (remove(path), writeFileSync(path, content())),
    () => found?.isFile() && (chmodSync(path, 0o644), writeFileSync(path, content())),
    () => found?.isDirectory() || (remove(path), mkdirSync(path)),
    () => found?.isDirectory() || (remove(path), mkdirSync(path)),
    () => (remove(path), symlinkSync(random.pick([...NAMES, '..', '/nowhere']), path)),
    () => found?.isFile() && chmodSync(path, random.pick([0o600, 0o444, 0o755, 0o664])),
    () => found?.isDirectory() && chmodSync(path, random.pick([0o700, 0o755, 0o775])),
    () =>
      found &&
      !existsSync(join(folder, 'moved')) &&
      (remove(join(folder, 'moved')), renameSync(path, join(folder, 'moved'))),
    () => remove(path),
  ])()
}

for (let seed = 1; seed <= 12; seed++) {
  test(
    `random trees and edits come back exactly, and so does what a restore replaced (seed ${seed})`,
    posixOnly,
    async () => {
      const random = seeded(seed)
      const { store, root, settings } = setUp({}, { maxSnapshots: 6 })
      const pictures = new Map()
      for (let round = 0; round < 8; round++) {
        for (let edits = round === 0 ? 80 : 15; edits > 0; edits--) edit(random, root)
        pictures.set((await store.capture()).id, picture(root))
        for (let edits = 15; edits > 0; edits--) edit(random, root)
        settings.verifyByHash = random.below(4) === 0
        await store.prune()

        const { id } = random.pick(await store.list())
        const [now, wanted] = [picture(root), pictures.get(id)]
        const exact = random.below(2) === 0 || (await store.preview(id)).obstacles.length > 0
        pictures.set((await store.restore(id, { exact })).guard, now)
        assert.deepEqual(picture(root), exact ? wanted : { ...now, ...wanted })
      }
      assert.equal((await store.diff((await store.capture()).id)).files.length, 0)
    },
  )
}

for (let seed = 1; seed <= 10; seed++) {
  test(
    `under random turns, notes, large files and quotas, every promised state restores exactly (seed ${seed})`,
    posixOnly,
    async () => {
      const random = seeded(seed)
      const quotas = {
        maxSnapshots: random.pick([1, 3, undefined]),
        maxSnapshotBytes: random.pick([1024, 600_000, 2_000_000]),
      }
      const { store, root, write, settings } = setUp({}, quotas)
      const incompressible = () =>
        createHash('shake256', { outputLength: 100_000 }).update(random.text('0123456789', 12)).digest()
      const sessions = ['one', 'two'].map(sessionId => ({ sessionId, turn: 0 }))
      const pictures = new Map()
      const [promised, turnStarts, taken] = [[], [], []]
      for (let turns = 0; turns < 13; turns++) {
        const session = random.pick(sessions)
        session.turn++
        for (let step = 1, steps = 1 + random.below(5); step <= steps; step++) {
          const note = random.below(8) === 0 ? 'noted' : undefined
          const { id } = await store.capture({ ...session, kind: 'auto', step, note })
          pictures.set(id, picture(root))
          taken.push(id)
          if (step === 1) turnStarts.push(id)
          if (note) promised.push(id)
          for (let edits = random.below(3); edits > 0; edits--) edit(random, root)
          if (random.below(2) === 0) write({ [`large${random.below(3)}`]: incompressible() })
          await store.settle(id)
        }
        await store.prune()
      }
      const latest = JSON.stringify(pictures.get(taken.at(-1)))
      const beforeLatestChanges = taken.findLast(id => JSON.stringify(pictures.get(id)) !== latest)
      promised.push(taken.at(-1), beforeLatestChanges, ...turnStarts.slice(-10))

      const kept = await store.list()
      const gaps = kept.reduce((sum, { prunedBefore = 0 }) => sum + prunedBefore, 0)
      assert.equal(kept.length + gaps, pictures.size)
      Object.assign(settings, { maxSnapshots: 1000, maxSnapshotBytes: 2 ** 30 })
      for (const id of new Set([...promised, ...kept.filter(({ evicted }) => !evicted).map(record => record.id)])) {
        await store.restore(id, { exact: true })
        assert.deepEqual(picture(root), pictures.get(id))
      }
    },
  )
}
