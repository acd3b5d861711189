// Workspaces in which dsh-checkpoint-rewind loses data or fails. Here each is restored exactly.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { git, tempRepo } from '../support/programs.ts'
import { linuxOnly, picture, posixOnly, setUp } from './support.mjs'

/** Captures, lets `spoil` loose, restores, and compares everything, `.git` included. */
async function roundTrip(workspace, spoil) {
  const before = picture(workspace.root, { git: true })
  const { id } = await workspace.store.capture()
  spoil()
  assert.notDeepEqual(picture(workspace.root, { git: true }), before)
  const restored = await workspace.store.restore(id)
  assert.deepEqual(picture(workspace.root, { git: true }), before)
  return restored
}

test('untracked files that are edited or deleted', async () => {
  const w = setUp(tempRepo({ a: '1' }))
  w.write({ edited: '1', 'deep/deleted': '2' })
  await roundTrip(w, () => {
    w.write({ edited: '2' })
    rmSync(w.at('deep'), { recursive: true })
  })
})

test('uncommitted work beside git add -N and a leftover index.lock', async () => {
  const w = setUp(tempRepo({ a: '1' }))
  w.write({ a: 'work', 'build/intended': 'work' })
  git(w.root, 'add', '-N', 'build/intended')
  w.write({ '.git/index.lock': '' })
  await roundTrip(w, () => w.write({ a: 'x', 'build/intended': 'x' }))
})

test('a merge conflict in progress', async () => {
  const w = setUp(tempRepo({ 'bin/a': 'base\n' }))
  git(w.root, 'branch', 'other')
  for (const branch of ['other', 'main']) {
    git(w.root, 'checkout', '-q', branch)
    w.write({ 'bin/a': `${branch}\n` })
    git(w.root, 'commit', '-qam', branch)
  }
  assert.throws(() => git(w.root, 'merge', 'other'))
  await roundTrip(w, () => w.write({ 'bin/a': 'resolved' }))
  w.settings.provider = 'git'
  await assert.rejects(w.store.capture(), { code: 'GIT_FAILED', message: /provider git cannot capture/ })
})

test('a submodule, with tracked source under an excluded name', async () => {
  const w = setUp(tempRepo({ a: '1' }))
  git(w.root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', tempRepo({ b: '1', 'bin/c': '1' }), 'sub')
  w.write({ 'sub/untracked': '1' })
  await roundTrip(w, () => w.write({ 'sub/b': '2', 'sub/bin/c': '2', 'sub/untracked': '2' }))
})

test('raw bytes under autocrlf, eol and a clean filter', async () => {
  const w = setUp(tempRepo({ '.gitattributes': '*.txt text eol=crlf\n*.up filter=upper\n' }))
  git(w.root, 'config', 'core.autocrlf', 'true')
  git(w.root, 'config', 'filter.upper.clean', 'tr a-z A-Z')
  w.write({ 'mixed.txt': '\ufeffa\r\nb\nc\r', 'a.up': 'lower' })
  git(w.root, 'add', '-A')
  await roundTrip(w, () => w.write({ 'mixed.txt': '', 'a.up': '' }))
})

test('modes of files and folders, and empty folders', posixOnly, async () => {
  const w = setUp({ private: '1', readonly: '1', script: '1', 'shared/a': '1' })
  mkdirSync(w.at('empty/inner'), { recursive: true })
  for (const [path, mode] of Object.entries({
    private: 0o600,
    readonly: 0o444,
    script: 0o4755,
    shared: 0o1770,
    empty: 0o700,
  }))
    chmodSync(w.at(path), mode)
  await roundTrip(w, () => {
    for (const path of ['private', 'readonly', 'script', 'shared']) chmodSync(w.at(path), 0o777)
    w.write({ readonly: '2' })
    chmodSync(w.at('readonly'), 0o444)
    rmSync(w.at('empty'), { recursive: true })
  })
})

test('links: relative, absolute, dangling, circular and to a folder', posixOnly, async () => {
  const outside = tempDir({ secret: 'outside' })
  const w = setUp({ a: '1' })
  const links = {
    relative: 'a',
    absolute: join(outside, 'secret'),
    dangling: '../nowhere//x/',
    loop: 'loop',
    folder: outside,
  }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, w.at(path))
  const { restored } = await roundTrip(w, () => {
    for (const path of Object.keys(links)) rmSync(w.at(path))
    symlinkSync('elsewhere', w.at('absolute'))
  })
  assert.deepEqual([restored, readFileSync(join(outside, 'secret'), 'utf8')], [5, 'outside'])
})

test('names with a newline, quotes, dots, dashes, 255 bytes, or bytes that are not UTF-8', linuxOnly, async () => {
  const w = setUp(tempRepo({}))
  const names = [
    '说明.txt',
    'a\nb',
    '"q\'',
    '[...slug].tsx',
    '-rf',
    ' ',
    '*',
    'back\\slash',
    ':(top)x',
    '...',
    'n'.repeat(255),
    'e\u0301',
    '\u00e9',
  ]
  const paths = [...names.map(name => Buffer.from(name)), Buffer.from('caf\xe9', 'latin1')].map(name =>
    Buffer.concat([Buffer.from(`${w.root}/`), name]),
  )
  for (const path of paths) writeFileSync(path, path)
  const restored = await roundTrip(w, () => paths.forEach(path => writeFileSync(path, 'edited')))
  assert.deepEqual(restored.paths.toSorted(), [...names, 'caf\0e9'].toSorted())
  assert.deepEqual((await w.store.restore(restored.guard, { files: ['caf\0e9'] })).paths, ['caf\0e9'])
})

test('an edit that keeps both size and mtime', posixOnly, async () => {
  const w = setUp({ a: 'one' })
  utimesSync(w.at('a'), 1000, 1000)
  // By the second capture the file is old enough for its stat to be trusted.
  await w.cli(['create'])
  await roundTrip(w, () => {
    w.write({ a: 'two' })
    utimesSync(w.at('a'), 1000, 1000)
  })
})

test('an ignored .env, tracked source under bin and build, and a top-level manifest.json', async () => {
  const w = setUp(
    tempRepo({ '.gitignore': '.env\n', 'bin/cli.js': '1', 'src/build/plan.js': '1', 'manifest.json': '{}' }),
  )
  w.write({ '.env': 'A=1' })
  await roundTrip(w, () => w.write({ '.env': '', 'bin/cli.js': '', 'src/build/plan.js': '', 'manifest.json': '' }))
})

test('files on both sides of the chunking threshold, and a folder of thousands', async () => {
  const sizes = [0, 256 * 1024, 256 * 1024 + 1, 3_000_000]
  const flat = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`flat/${index}`, String(index)]))
  const w = setUp({
    ...flat,
    ...Object.fromEntries(sizes.map(size => [size, randomBytes(size)])),
    zeros: Buffer.alloc(2_000_000),
  })
  await roundTrip(w, () => w.write({ ...Object.fromEntries(sizes.map(size => [size, 'x'])), zeros: '', 'flat/7': 'x' }))

  w.write({ 3_000_000: Buffer.concat([Buffer.from('shifted'), readFileSync(w.at('3000000'))]), 'flat/1000': 'x' })
  assert.ok((await w.store.capture()).addedBytes < 600_000)
})

test('a restored file gets a fresh mtime, an equal one is untouched, and a hard link is not written through', async () => {
  const w = setUp({ edited: '1', same: '1' })
  const { id } = await w.store.capture()
  const twin = join(tempDir(), 'twin')
  w.write({ edited: '2' })
  linkSync(w.at('edited'), twin)
  for (const path of ['edited', 'same']) utimesSync(w.at(path), 1000, 1000)
  await w.store.restore(id)
  assert.deepEqual([statSync(w.at('same')).mtimeMs, readFileSync(twin, 'utf8')], [1_000_000, '2'])
  assert.ok(statSync(w.at('edited')).mtimeMs > 1_000_000)
})

test('a workspace that was deleted whole', async () => {
  const w = setUp({ 'src/a': '1' })
  const before = picture(w.root)
  const { id } = await w.store.capture()
  rmSync(w.root, { recursive: true })
  await assert.rejects(w.store.capture(), { code: 'NOT_FOUND' })
  assert.equal((await w.cli(['restore', id, '--yes'])).code, 0)
  assert.deepEqual(picture(w.root), before)
})
