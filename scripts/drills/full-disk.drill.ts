// Does each job on a disk with less and less room. It must succeed, or fail and name the cause; either way nothing is lost.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, rmSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../__test__/support/files.ts'
import { retake, run, type Finished } from '../../__test__/support/programs.ts'
import { assertCallsSurvive, caller } from './cassettes.ts'
import { assertTidy, fixedCheckout, PROVE } from './proofs.ts'
import { answer, count, counted, drill } from './rig.ts'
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
  type Place,
} from './trees.ts'

const FREE_KIB = [0, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1536, 2048, 4096, 16_384]
const LARGE_BYTES = 300 << 10

const disk = tempDir()
execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'drill', disk])

function onDisk(name: string): string {
  mkdirSync(join(disk, name))
  return join(disk, name)
}

type Squeeze = (job: () => Promise<Finished>) => Promise<Finished>

/** Runs `scenario` once for each amount of room. The disk is short of it only while a squeezed job runs. */
function sweep(title: string, scenario: (squeeze: Squeeze) => Promise<void>): Promise<void> {
  return drill(`a full disk under ${title}`, async () => {
    for (const kib of FREE_KIB) {
      for (const name of readdirSync(disk)) rmSync(join(disk, name), { recursive: true })
      await scenario(async job => {
        const { bavail, bsize } = statfsSync(disk)
        execFileSync('fallocate', ['--length', `${bavail * bsize - (kib << 10)}`, join(disk, 'ballast')])
        const result = await job().finally(() => rmSync(join(disk, 'ballast')))
        if (result.code !== 0)
          assert.match(`exit ${result.code}: ${result.stderr}${result.stdout}`, /^exit 1: .*(DISK_FULL|No space left)/s)
        count(result.code === 0 ? 'done' : 'refused')
        return result
      }).catch(failure => Promise.reject(new Error(`with ${kib} KiB free`, { cause: failure })))
    }
    assert.ok(counted('done') > 0, 'it never had room enough')
    assert.ok(counted('refused') > 0, 'it never ran out of room')
  })
}

const command =
  (place: Place, ...args: string[]) =>
  () =>
    retake(['checkpoint', ...args, '--json', ...at(place)])

await sweep('a capture', async squeeze => {
  const place = { root: tempDir(), storeDir: onDisk('store') }
  edit(place.root, 100, LARGE_BYTES)
  const [first, id] = [contents(place.root), await capture(place, 'first')]
  edit(place.root, 200, LARGE_BYTES)
  const second = contents(place.root)
  const { code, stdout } = await squeeze(command(place, 'create', ...KEEP_ALL))
  assert.deepEqual(contents(place.root), second)
  await assertVerifies(place)
  const newer = code === 0 ? JSON.parse(stdout).id : await capture(place, 'second')
  await assertRestores(place, id, first)
  await assertRestores(place, newer, second)
})

for (const full of ['workspace', 'store', 'workspace and store']) {
  await sweep(`a restore (${full})`, async squeeze => {
    const place = {
      root: full.includes('workspace') ? onDisk('root') : tempDir(),
      storeDir: full.includes('store') ? onDisk('store') : tempDir(),
    }
    edit(place.root, 300, LARGE_BYTES)
    const [target, id] = [contents(place.root), await capture(place, 'target')]
    rmSync(join(place.root, 'part 0'), { recursive: true })
    edit(place.root, 150, LARGE_BYTES)
    const before = contents(place.root)
    const { code, stdout } = await squeeze(command(place, 'restore', id, '--yes', '--exact', ...KEEP_ALL))
    if (code === 0) {
      assert.deepEqual(contents(place.root), target)
      await assertRestores(place, JSON.parse(stdout).guard, before)
    } else if ((await withWorkspace(place, workspace => workspace.preview(id))).interrupted) {
      await checkpoint(place, 'recover', 'undo', '--yes')
      count('stopped midway and undone')
    }
    assert.deepEqual(contents(place.root), before)
    await assertVerifies(place)
  })
}

await sweep('a prune', async squeeze => {
  const place = { root: tempDir(), storeDir: onDisk('store') }
  let id = ''
  for (const note of 'abcd') {
    edit(place.root, 100, LARGE_BYTES)
    id = await capture(place, note)
  }
  const newest = contents(place.root)
  await squeeze(command(place, 'prune', '--max-snapshots', '1'))
  await assertVerifies(place)
  edit(place.root, 100, LARGE_BYTES)
  await assertRestores(place, id, newest)
})

await sweep('a recording', async squeeze => {
  const file = join(disk, 'calls.cassette.jsonl')
  const { stdout } = await squeeze(() => run([process.execPath, caller, 'record', file, '12']))
  await assertCallsSurvive(file, stdout)
})

const original = fixedCheckout()
for (const full of ['store', 'checkout']) {
  await sweep(`a proof (${full})`, async squeeze => {
    const [checkout, store] = full === 'store' ? [tempDir(), onDisk('store')] : [onDisk('checkout'), tempDir()]
    cpSync(original, checkout, { recursive: true })
    const before = contents(checkout)
    const where = ['--workspace', checkout, '--store', store]
    const { code, stdout } = await squeeze(() => retake(['repro', 'run', '--json', ...where, ...PROVE]))
    if (code === 0) await answer(['repro', 'report', JSON.parse(stdout).runId, ...where])
    await answer(['repro', 'cleanup', ...where])
    assertTidy(checkout, before, store)
  })
}

execFileSync('umount', [disk])
