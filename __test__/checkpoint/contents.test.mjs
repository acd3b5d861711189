// What a checkpoint holds, and what it names as skipped.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { tempDir, writeFiles } from '../support/files.ts'
import { git, retake, tempRepo } from '../support/programs.ts'
import { linuxOnly, picture, posixOnly, reasons, setUp } from './support.mjs'

const skippedBy = async store => reasons((await store.capture()).skipped)

test('ignored and excluded paths are named, and a restore leaves them alone', async () => {
  const { store, settings, write, read } = setUp(
    {
      '.gitignore': 'out/\n*.log\n.env\n!keep.log\n',
      '.env': '1',
      'out/a': '1',
      'large.log': Buffer.alloc(2 ** 20 + 1),
      'small.log': Buffer.alloc(2 ** 20),
      'keep.log': '1',
      'x/node_modules/a': '1',
    },
    { excludeGlobs: ['node_modules', 'dist'] },
  )
  const { id, skipped } = await store.capture()
  assert.deepEqual(reasons(skipped), { 'large.log': 'ignored', out: 'ignored', 'x/node_modules': 'excluded' })
  write({ '.gitignore': '', 'out/a': '2', 'out/b': '2', 'dist/new': '2' })
  assert.deepEqual((await store.restore(id, { exact: true })).setAside, [])
  assert.deepEqual(['out/a', 'out/b', 'dist/new'].map(read), ['2', '2', '2'])

  settings.keepIgnoredFiles = false
  assert.deepEqual(Object.keys(await skippedBy(store)), [
    '.env',
    'dist',
    'large.log',
    'out',
    'small.log',
    'x/node_modules',
  ])
})

test('an ignore file works with a BOM, CRLF and a line that does not parse', async () => {
  const { store } = setUp({ '.gitignore': '\ufeffone/\r\n\r\n[z-a]\r\n两/\r\n', 'one/a': '', '两/a': '' })
  assert.deepEqual(await skippedBy(store), { one: 'ignored', 两: 'ignored' })
})

test("ignore files above the workspace apply, unless they ignore it whole; a nested repository's start afresh", async () => {
  const top = tempRepo({ '.gitignore': '/pkg/out\ncache/\n/hidden\n' })
  writeFiles(top, {
    'pkg/out/a': '',
    'pkg/cache/a': '',
    'pkg/mine/a': '',
    'pkg/nested/cache/a': '',
    'hidden/cache/a': '',
    '.git/info/exclude': 'mine\n',
  })
  git(join(top, 'pkg/nested'), 'init', '-q')
  assert.deepEqual(await skippedBy(setUp(join(top, 'pkg')).store), {
    cache: 'ignored',
    mine: 'ignored',
    out: 'ignored',
  })
  assert.deepEqual(await skippedBy(setUp(join(top, 'hidden')).store), {})
})

test('excludeGlobs knows *, ? and **, and nothing else', async () => {
  const paths = ['a.tmp', 'x/b.tmp', 'gen/one', 'x/gen/one', 'x/y/z/deep', '[id]/a', 'i/a', 'v1', 'v10']
  const { store } = setUp(Object.fromEntries(paths.map(path => [path, ''])), {
    excludeGlobs: ['*.tmp', 'gen/*', 'x/**/deep', '[id]*', 'v?'],
  })
  assert.deepEqual(Object.keys(await skippedBy(store)), ['[id]', 'a.tmp', 'gen/one', 'v1', 'x/b.tmp', 'x/y/z/deep'])
})

test('no rule hides a tracked file, from the moment that it is added', async () => {
  const { store, root, write } = setUp(tempRepo({ '.gitignore': 'out\n' }))
  write({ 'out/added': '1', 'out/other': '1' })
  assert.deepEqual(await skippedBy(store), { out: 'ignored' })
  git(root, 'add', '-f', 'out/added')
  assert.deepEqual(await skippedBy(store), { 'out/other': 'ignored' })
})

test('no rule hides a path that a write tool names, before or after the capture', posixOnly, async () => {
  const { store, at, read, write } = setUp(
    { 'dist/a': '1', 'dist/b': '1', 'build/c': '1', plain: '1' },
    { excludeGlobs: ['dist', 'build'] },
  )
  symlinkSync('dist/a', at('alias'))
  for (const path of ['dist', '../outside'])
    await assert.rejects(store.capture({ paths: [path] }), { code: 'INVALID_ARGUMENT', message: /not a file/ })
  const { id, skipped } = await store.capture({ kind: 'mutation', paths: [at('alias'), '../outside'] })
  assert.deepEqual(reasons(skipped), { build: 'excluded', 'dist/b': 'excluded' })
  write({ 'dist/a': '2', plain: '2' })
  await store.include(id, ['dist/a', 'dist/b', 'build/c', 'build/new'])
  write({ 'dist/b': '2', 'build/c': '2', 'build/new': '2' })
  assert.deepEqual((await store.restore(id)).kept, ['build/new'])
  assert.deepEqual(['dist/a', 'dist/b', 'build/c', 'plain'].map(read), ['1', '1', '1', '1'])
  assert.deepEqual(await skippedBy(store), {})
})

test("a path named late joins the session's earlier checkpoints as it was before the first write", async () => {
  const { store, read, write } = setUp({ a: '1', 'build/config.js': 'mine' }, { excludeGlobs: ['build'] })
  const other = await store.capture({ sessionId: 'other' })
  const first = await store.capture({ sessionId: 's' })
  write({ a: '2' })
  const second = await store.capture({ sessionId: 's', paths: ['build/config.js'] })
  write({ 'build/config.js': 'overwritten' })
  await store.include(second.id, ['build/config.js'])
  assert.deepEqual([(await store.restore(first.id)).paths, read('build/config.js')], [['a', 'build/config.js'], 'mine'])
  assert.equal((await store.find(other.id)).tree, other.tree)
})

test('pipes, other spellings of .git and very deep folders are named', linuxOnly, async () => {
  const { store, at } = setUp({ '.GIT/config': '' })
  execFileSync('mkfifo', [at('pipe')])
  mkdirSync(at('d/'.repeat(300)), { recursive: true })
  assert.deepEqual(await skippedBy(store), {
    '.GIT': 'protected',
    pipe: 'special',
    [`${'d/'.repeat(256)}d`]: 'too-deep',
  })
})

test('the store and $DSH_HOME are never captured or moved, even when tracked', async () => {
  const root = tempRepo({ a: '1', 'home/credentials': 'private' })
  const cli = async (...args) =>
    JSON.parse(
      (
        await retake(['checkpoint', ...args, '--json', '--store', 'cache/store'], {
          cwd: root,
          env: { DSH_HOME: join(root, 'home') },
        })
      ).stdout,
    )
  const { id, files, skipped } = await cli('create')
  assert.deepEqual([files, reasons(skipped)], [1, { 'cache/store': 'protected', home: 'protected' }])
  assert.deepEqual((await cli('restore', id, '--yes', '--exact')).setAside, [])
  await assert.rejects(setUp(root, {}, root).store.capture(), { code: 'INVALID_CONFIG' })
})

test('the store is private, and reading creates none', posixOnly, async () => {
  const { store, snapshotDir, database } = setUp({ a: '1' }, {}, join(tempDir(), 'new'))
  assert.deepEqual(
    [await store.list(), (await store.status()).usedBytes, await store.clear(), existsSync(snapshotDir)],
    [[], 0, [], false],
  )
  await store.capture()
  assert.deepEqual(
    [snapshotDir, dirname(database()), database()].map(path => statSync(path).mode & 0o777),
    [0o700, 0o700, 0o600],
  )
})

test('a store that is deleted while open starts again', async () => {
  const { store, root, snapshotDir } = setUp({ a: '1' })
  await store.capture()
  rmSync(snapshotDir, { recursive: true })
  const before = picture(root)
  const { id } = await store.capture()
  rmSync(join(root, 'a'))
  await store.restore(id)
  assert.deepEqual(picture(root), before)
})

test("a recording's lock and draft are left out, and files that only look like them are held", async () => {
  const { store } = setUp({
    'run.jsonl.writer.lock/owner.json': '',
    'run.jsonl.partial': '',
    'video.partial': '',
    'a.writer.lock': '',
    'a.partial': '',
  })
  assert.deepEqual(await skippedBy(store), { 'run.jsonl.partial': 'protected', 'run.jsonl.writer.lock': 'protected' })
})
