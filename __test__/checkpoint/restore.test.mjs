// Obstacles, the guard, selections and races.
import assert from 'node:assert/strict'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { git } from '../support/programs.ts'
import { manyFiles, picture, posixOnly, setUp, until } from './support.mjs'
import { needs } from '../support/conditions.ts'

const SHAPES = {
  file: path => writeFileSync(path, 'file'),
  link: (path, outside) => symlinkSync(outside, path),
  folder: path => (mkdirSync(path), writeFileSync(join(path, 'inner'), 'inner')),
}

for (const [wanted, found] of Object.keys(SHAPES).flatMap(a =>
  Object.keys(SHAPES)
    .filter(b => a !== b)
    .map(b => [a, b]),
)) {
  test(
    `a ${wanted} that became a ${found} stops a plain restore, and an exact one sets it aside`,
    posixOnly,
    async () => {
      const outside = tempDir({ inner: 'outside' })
      const { store, root, at, write } = setUp({ a: '1' })
      SHAPES[wanted](at('x'), outside)
      const before = picture(root)
      const { id } = await store.capture()
      rmSync(at('x'), { recursive: true })
      SHAPES[found](at('x'), outside)
      write({ a: '2' })
      const spoiled = picture(root)

      await assert.rejects(store.restore(id), {
        code: 'RESTORE_OBSTACLE',
        details: { obstacles: [{ path: 'x', found, wanted }] },
      })
      assert.deepEqual([picture(root), (await store.list()).length], [spoiled, 1])
      const exact = await store.restore(id, { exact: true })
      assert.deepEqual(picture(root), before)
      assert.deepEqual({ ...picture(exact.setAsideDir), a: spoiled.a }, spoiled)
      assert.equal(readFileSync(join(outside, 'inner'), 'utf8'), 'outside')
      await store.restore(exact.guard, { exact: true })
      assert.deepEqual(picture(root), spoiled)
    },
  )
}

const otherDevice = existsSync('/dev/shm') && statSync('/dev/shm').dev !== statSync(tempDir()).dev
test(
  'a store on another device gets verified copies of what is set aside',
  needs('/dev/shm on another device', otherDevice),
  async t => {
    const snapshotDir = mkdtempSync('/dev/shm/retake-test-')
    t.after(() => rmSync(snapshotDir, { recursive: true }))
    const { store, root, at, write } = setUp({ x: 'file', a: '1' }, {}, snapshotDir)
    const before = picture(root)
    const { id } = await store.capture()
    rmSync(at('x'))
    write({ 'x/deep/file': 'new', a: '2' })
    symlinkSync('nowhere', at('x/link'))
    const spoiled = picture(root)
    const { setAsideDir } = await store.restore(id, { exact: true })
    assert.deepEqual([picture(root), { ...picture(setAsideDir), a: spoiled.a }], [before, spoiled])
  },
)

test("an exact restore leaves a newer repository's .git in place", async () => {
  const { store, at, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ 'clone/b': '1' })
  git(at('clone'), 'init', '-q')
  const before = picture(at('clone/.git'))
  assert.deepEqual((await store.restore(id, { exact: true })).setAside, ['clone/b'])
  assert.deepEqual(picture(at('clone/.git')), before)
})

test('the guard holds a file that has become ignored since the checkpoint', async () => {
  const { store, read, write } = setUp({ 'out/a': '1' })
  const { id } = await store.capture()
  write({ '.gitignore': 'out\n', 'out/a': '2' })
  const { guard } = await store.restore(id)
  assert.equal(read('out/a'), '1')
  await store.restore(guard)
  assert.equal(read('out/a'), '2')
})

test('a file that the guard cannot hold stops the restore until it is named, and is then set aside', async () => {
  const { store, read, write } = setUp({ a: '1', grown: '1' }, { maxFileBytes: 5 })
  const { id } = await store.capture()
  write({ a: '2', grown: '123456' })
  const unprotected = [{ path: 'grown', reason: 'too-large' }]
  assert.deepEqual((await store.preview(id)).unprotected, unprotected)
  for (const options of [{}, { guard: 'warn' }, { guard: 'require', unprotected: ['grown'] }]) {
    await assert.rejects(store.restore(id, options), { code: 'GUARD_INCOMPLETE', details: { unprotected } })
  }
  assert.equal(read('a'), '2')
  const { setAsideDir } = await store.restore(id, { guard: 'warn', unprotected: ['grown'] })
  assert.deepEqual([read('grown'), readFileSync(join(setAsideDir, 'grown'), 'utf8')], ['1', '123456'])
})

test('with the guard off, none is recorded', async () => {
  const { store, read, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ a: '2' })
  assert.deepEqual(
    [(await store.restore(id, { guard: 'off' })).guard, read('a'), (await store.list()).length],
    [null, '1', 1],
  )
})

test('a workspace that has outgrown the limits can still be restored, and that undone', async () => {
  const { store, read, write } = setUp({ a: '1' }, { maxFiles: 20 })
  const { id } = await store.capture()
  write({ a: '2', ...manyFiles(30, String) })
  const { guard, warnings } = await store.restore(id)
  assert.deepEqual([read('a'), read('d1/f1'), warnings[0].code], ['1', '1', 'LIMIT_EXCEEDED'])
  await store.restore(guard)
  assert.equal(read('a'), '2')
})

test('a selection restores only its files and folders, and a wrong one nothing', async () => {
  const { store, root, at, read, write } = setUp(
    { a: '1', ab: '1', 'src/b': '1', 'gone/c': '1', 'gone/d': '1', 'dist/e': '1' },
    { excludeGlobs: ['dist'] },
  )
  const { id } = await store.capture()
  write({ a: '2', ab: '2', 'src/b': '2', 'src/new': '2', other: '2' })
  rmSync(at('gone'), { recursive: true })
  const spoiled = picture(root)
  for (const [files, code] of [
    [['a', 'missing'], 'NOT_FOUND'],
    [['dist/e'], 'NOT_FOUND'],
    [['../a'], 'INVALID_ARGUMENT'],
    [[''], 'INVALID_ARGUMENT'],
    [[], 'INVALID_ARGUMENT'],
  ]) {
    await assert.rejects(store.restore(id, { files }), { code })
  }
  assert.deepEqual(picture(root), spoiled)
  const { paths, kept } = await store.restore(id, { files: ['./a', 'src/', at('gone/c')] })
  assert.deepEqual(
    [paths, kept, read('ab'), existsSync(at('gone/d'))],
    [['a', 'gone/c', 'src/b'], ['src/new'], '2', false],
  )
})

test('a preview writes nothing, and what changes after it is in the guard', async () => {
  const { store, root, at, read, write, database } = setUp({ a: '1', b: '1', 'c/d': '1' })
  const { id } = await store.capture()
  write({ a: '22', new: '1' })
  rmSync(at('c'), { recursive: true })
  const before = [picture(root), readFileSync(database())]
  const { changes, folders, kept, unchanged } = await store.preview(id)
  assert.deepEqual(changes, [
    { path: 'a', action: 'overwrite', bytes: 1 },
    { path: 'c/d', action: 'create', bytes: 1 },
  ])
  assert.deepEqual([folders, kept, unchanged], [['c'], ['new'], 1])
  assert.deepEqual([picture(root), readFileSync(database())], before)

  write({ b: 'late' })
  await store.restore((await store.restore(id)).guard)
  assert.equal(read('b'), 'late')
})

/** Starts a long restore, and calls `interfere` once it has written its first file. */
async function race(interfere) {
  const workspace = setUp({ a: 'old', ...manyFiles(600, () => 'old'), 'z/edited': 'old', 'z/missing': 'old' })
  const { id } = await workspace.store.capture()
  workspace.write({ a: 'new', ...manyFiles(600, () => 'new'), 'z/edited': 'new' })
  rmSync(workspace.at('z/missing'))
  const restoring = workspace.store.restore(id).catch(error => error)
  await until(() => workspace.read('a') === 'old')
  interfere(workspace)
  return { ...workspace, outcome: await restoring }
}

test('a write that lands between the guard and the rename is not lost', async () => {
  const { outcome, at } = await race(({ write }) => write({ 'z/edited': 'raced', 'z/missing': 'raced' }))
  for (const path of ['z/edited', 'z/missing']) {
    assert.equal(
      readFileSync(outcome.setAside.includes(path) ? join(outcome.setAsideDir, path) : at(path), 'utf8'),
      'raced',
    )
  }
})

test('a folder swapped for a link during a restore is not written through', posixOnly, async () => {
  const outside = tempDir({ edited: 'outside' })
  const before = picture(outside)
  await race(({ at }) => {
    renameSync(at('z'), at('moved'))
    symlinkSync(outside, at('z'))
  })
  assert.deepEqual(picture(outside), before)
})
