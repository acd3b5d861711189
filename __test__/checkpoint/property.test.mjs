import assert from 'node:assert/strict'
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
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
    () => found && !existsSync(join(folder, 'moved')) && (remove(join(folder, 'moved')), renameSync(path, join(folder, 'moved'))),
    () => remove(path),
  ])()
}

for (let seed = 1; seed <= 12; seed++) {
  test(`random trees and edits come back exactly, and so does what a restore replaced (seed ${seed})`, posixOnly, async () => {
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
  })
}
