// Kills restores that overwrite work which no checkpoint holds yet, then finishes or undoes them.
import assert from 'node:assert/strict'
import { readdirSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { tempDir } from '../../__test__/support/files.ts'
import { Killer } from './killer.ts'
import { count, drill, random } from './rig.ts'
import {
  assertRestores,
  assertVerifies,
  at,
  capture,
  checkpoint,
  contents,
  edit,
  KEEP_ALL,
  withWorkspace,
  type Contents,
  type Place,
} from './trees.ts'

const ROUNDS_PER_STORE = 10
/** Where the file system has no unnamed files, and for links, a restore stages under this name. Recovery takes it away. */
const STAGED = /(^|\/)\.retake-\w+\.tmp$/

function assertNoHalfFile(now: Contents, before: Contents, target: Contents): void {
  const paths = Object.keys({ ...now, ...before }).filter(path => !STAGED.test(path))
  const strange = paths.filter(path => now[path] !== before[path] && now[path] !== target[path])
  assert.deepEqual(strange, [], 'these are neither as they were nor as in the checkpoint')
}

function firstChange(root: string, signal: AbortSignal): Promise<unknown> {
  const folders = readdirSync(root, { recursive: true, withFileTypes: true }).filter(entry => entry.isDirectory())
  return new Promise(resolve =>
    folders.forEach(({ parentPath, name }) => watch(join(parentPath, name), { signal }, resolve)),
  )
}

async function interruptOnce(
  killer: Killer,
  aimsAtWrites: boolean,
  place: Place,
  id: string,
  target: Contents,
): Promise<void> {
  edit(place.root, 250, 1 << 20)
  const before = contents(place.root)
  const watching = new AbortController()
  const from = aimsAtWrites ? firstChange(place.root, watching.signal) : undefined
  const restore = ['checkpoint', 'restore', id, '--yes', '--exact', '--json', ...at(place), ...KEEP_ALL]
  const { killed, stdout } = await killer.retake(restore, { from }).finally(() => watching.abort())
  const now = contents(place.root)
  assertNoHalfFile(now, before, target)
  if (stdout) assert.deepEqual(now, target, 'an acknowledged restore is not complete')

  const { interrupted } = await withWorkspace(place, workspace => workspace.preview(id))
  if (interrupted) {
    const how = random.pick(['finish', 'undo'])
    await checkpoint(place, 'recover', how, '--yes')
    assert.deepEqual(contents(place.root), how === 'finish' ? target : before, `recover ${how} left the wrong files`)
    count(how === 'finish' ? 'cut midway and finished' : 'cut midway and undone')
  } else if (isDeepStrictEqual(now, before)) {
    count('cut before the first write')
    return assertVerifies(place)
  } else {
    assert.deepEqual(now, target, 'a restore stopped partway, and nothing says so')
    if (killed) count('cut after the last write')
  }
  await assertVerifies(place)
  const guard = interrupted?.guard ?? (await withWorkspace(place, workspace => workspace.list())).at(-1)!.id
  await assertRestores(place, guard, before)
}

async function interruptMany(kills: number, aimsAtWrites: boolean): Promise<void> {
  const killer = new Killer(kills)
  while (!killer.isDone) {
    const place = { root: tempDir(), storeDir: tempDir() }
    edit(place.root, 400, 1 << 20)
    const target = contents(place.root)
    const id = await capture(place, 'target')
    for (let round = 0; round < ROUNDS_PER_STORE && !killer.isDone; round++)
      await interruptOnce(killer, aimsAtWrites, place, id, target)
    for (const folder of Object.values(place)) rmSync(folder, { recursive: true })
  }
}

await drill('kill -9 during a restore', async () => {
  await interruptMany(60, false)
  // Most of a restore's time goes to the guard and the checks.
  await interruptMany(100, true)
})
