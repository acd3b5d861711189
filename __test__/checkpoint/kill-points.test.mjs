// kill -9 just before each system call that changes the disk, one run for each. strace delivers the signal.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { test } from 'node:test'
import { retake, retakeBin, sealedEnv } from '../support/programs.ts'
import { agentStep } from '../support/store.mjs'
import { picture, setUp, withStrace } from './support.mjs'

const STORE_CALLS = ['fsync', 'ftruncate']
const WORKSPACE_CALLS = ['mkdirat', 'linkat', 'symlinkat', 'renameat2', 'unlinkat', 'fchmod']

/** Runs the command that `prepare` gives, killed at the first such call, then afresh at the second, until it ends by itself. */
async function killAtEach(calls, prepare) {
  let kills = 0
  for (const call of calls) {
    for (let nth = 1; ; nth++) {
      const { args, check } = await prepare()
      const strace = ['-f', '-o', '/dev/null', '-e', `trace=${call}`, '-e', `inject=${call}:signal=KILL:when=${nth}`]
      const { status, signal, stderr } = spawnSync('strace', [...strace, process.execPath, retakeBin, ...args], {
        env: sealedEnv,
        encoding: 'utf8',
      })
      if (status === 0) break
      assert.equal(signal, 'SIGKILL', stderr)
      await check(++kills, `${call} ${nth}`)
    }
  }
  assert.ok(kills >= calls.length)
}

test('a first capture killed at any point is whole or absent, and the next one works', withStrace, () =>
  killAtEach(STORE_CALLS, () => {
    const { store, place } = setUp({ a: '1', 'b/c': '2' })
    async function check(_, point) {
      const { tree, warnings } = await store.capture()
      assert.deepEqual(
        [warnings, new Set((await store.list()).map(record => record.tree))],
        [[], new Set([tree])],
        point,
      )
    }
    return { args: ['checkpoint', 'create', ...place], check }
  }),
)

test('a prune killed at any point leaves each listed checkpoint restorable', withStrace, () =>
  killAtEach(STORE_CALLS, async () => {
    const { store, place, read, write } = setUp()
    for (const note of ['1', '2', '3']) {
      write({ a: note })
      await store.capture({ note })
    }
    async function check(_, point) {
      for (const { id, note } of await store.list()) {
        await store.restore(id)
        assert.equal(read('a'), note, point)
      }
      assert.equal(read('a'), '3', point)
    }
    return { args: ['checkpoint', 'prune', '--max-snapshots', '1', ...place], check }
  }),
)

test('an exact restore killed at any point has not begun, has ended, or can be finished or undone', withStrace, () =>
  killAtEach([...STORE_CALLS, ...WORKSPACE_CALLS], async () => {
    const { store, root, place, at, write } = setUp({ edited: 'old', 'gone/file': 'old', obstacle: 'old' })
    symlinkSync('old', at('link'))
    const target = picture(root)
    const { id } = await store.capture()
    for (const path of ['gone', 'obstacle', 'link']) rmSync(at(path), { recursive: true })
    write({ edited: 'new', newer: 'new' })
    mkdirSync(at('obstacle'))
    symlinkSync('new', at('link'))
    const spoiled = picture(root)

    async function check(kills, point) {
      const now = picture(root)
      for (const [path, entry] of Object.entries(now))
        assert.ok(!entry.startsWith('file') || [target[path], spoiled[path]].includes(entry), `${point}: ${path}`)
      if (!(await store.status()).interrupted) return assert.deepEqual(now, now.newer ? spoiled : target, point)
      const [how, wanted] = kills % 2 ? ['finish', target] : ['undo', spoiled]
      await store.recover(how)
      assert.deepEqual(picture(root), wanted, `${point}: ${how}`)
    }
    return { args: ['checkpoint', 'restore', id, '--yes', '--exact', ...place], check }
  }),
)

test('an undo killed at any write can be finished and then redone, or taken back and run again', withStrace, () =>
  killAtEach(['linkat', 'renameat2', 'unlinkat'], async () => {
    const project = setUp({ deleted: 'old', merged: 'old\n1\n2\n3\nmine\n', own: 'mine' })
    const { store, root, place, at, write } = project
    const undone = picture(root)
    write({ merged: 'old\n1\n2\n3\n' })
    await agentStep(project.store, () => {
      rmSync(at('deleted'))
      write({ merged: 'agent\n1\n2\n3\n', 'made/file': 'agent' })
    })
    write({ merged: 'agent\n1\n2\n3\nmine\n' })
    const done = picture(root)

    async function check(kills, point) {
      assert.ok((await store.status()).interrupted, point)
      assert.match((await retake(['undo', '--yes', ...place])).stderr, /RESTORE_INTERRUPTED/)
      const [how, recovered, next, last] = kills % 2 ? ['finish', undone, 'redo', done] : ['undo', done, 'undo', undone]
      await store.recover(how)
      assert.deepEqual(picture(root), recovered, `${point}: ${how}`)
      const { stderr } = await retake([next, '--yes', ...place])
      assert.deepEqual(picture(root), last, `${point}: ${how}, ${next}: ${stderr}`)
    }
    return { args: ['undo', '--yes', ...place], check }
  }),
)
