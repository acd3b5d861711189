// What dsh-checkpoint-rewind 0.6.15 stored, and `provider: git`.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fixtures, tempDir, writeFiles } from '../support/files.ts'
import { git, tempRepo } from '../support/programs.ts'
import { picture, posixOnly, reasons, setUp, sha256 } from './support.mjs'

const SAMPLE = join(fixtures, 'checkpoint', 'legacy')
const FIRST_COPY = 'ba81e8e4-7586-42d0-a9aa-ae7dcad5f34c'
const HASHED_COPY = '422cb1e4-31fa-4350-a880-65222d1b6d5a'

/** The sample, moved to a workspace of its own. `edit` may change its records. */
function oldInstall(root = tempDir(), edit = () => {}) {
  const home = (process.env.DSH_HOME = tempDir())
  cpSync(join(SAMPLE, 'dsh-home'), home, { recursive: true })
  const snapshotDir = join(home, 'dsh-checkpoint-rewind')
  const copies = join(snapshotDir, sha256(root).slice(0, 16))
  renameSync(join(snapshotDir, 'ea0135bca5e3bd81'), copies)
  const medium = join(home, 'storages', 'checkpoints.json')
  const stored = JSON.parse(readFileSync(medium, 'utf8'))
  const records = Object.values(stored.tables.checkpoints)
  for (const record of records) record.cwd = root
  edit(prefix => records.find(record => record.id.startsWith(prefix)))
  writeFileSync(medium, JSON.stringify(stored, null, 2))
  return { ...setUp(root, {}, snapshotDir), copies, medium }
}

function sampleRepository() {
  const root = tempDir()
  git(root, 'init', '-q')
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: root,
    input: readFileSync(join(SAMPLE, 'project-git.fast-import')),
  })
  for (const ref of ['refs/tmp/a', 'refs/tmp/b']) git(root, 'update-ref', '-d', ref)
  git(root, 'checkout', '-q', 'main')
  return root
}

test('all eight old records are listed and restored, and none of their data is written', posixOnly, async () => {
  const { store, at, read, write, copies, medium } = oldInstall(sampleRepository())
  const theirs = () => [picture(copies), readFileSync(medium), picture(at('.git'))]
  const before = theirs()
  const numbers = {
    '28a2d1ed': 1,
    b344a208: 1,
    '59317d6e': 22,
    '0f07d25c': 22,
    '755ea3d1': 333,
    d0c12061: 22,
    d7993fa5: 22,
    '2f43313d': 4444,
  }
  assert.deepEqual(
    (await store.list()).map(record => [record.id.slice(0, 8), record.legacy]),
    Object.keys(numbers).map(id => [id, true]),
  )
  for (const [id, number] of Object.entries(numbers)) {
    write({ 'src/main.js': 'edited', '说明.txt': 'edited' })
    rmSync(at('run.sh'))
    await store.restore(id)
    assert.deepEqual(
      [read('src/main.js'), read('说明.txt'), statSync(at('run.sh')).mode & 0o100],
      [`export const n = ${number}\n`, '你好\n', 0o100],
    )
  }
  assert.deepEqual((await store.diff('d0c12061', '2f43313d', { files: ['src'] })).files[0].hunks[0].lines, [
    '-export const n = 22',
    '+export const n = 4444',
  ])
  assert.equal((await store.clear({ sessionId: 'sample-copy' })).length, 5)
  assert.equal((await store.list()).filter(record => record.legacy).length, 3)
  assert.deepEqual(theirs(), before)
})

test('an exact restore of an old record takes only what that record would have held', posixOnly, async () => {
  const { store, root, at, write } = oldInstall(sampleRepository())
  write({ untracked: '1', staged: '1', 'notes.txt': 'edited' })
  git(root, 'add', 'staged')
  chmodSync(at('notes.txt'), 0o600)
  symlinkSync('notes.txt', at('link'))
  assert.deepEqual(
    [(await store.restore('d7993fa5', { exact: true })).setAside, statSync(at('notes.txt')).mode & 0o777],
    [['staged'], 0o600],
  )
  const { setAside, kept } = await store.restore('d0c12061', { exact: true })
  assert.deepEqual([setAside, kept], [['untracked'], ['link']])
})

test('an old git record works from a subfolder, and says so once git has collected it', async () => {
  const top = sampleRepository()
  const { store, read } = oldInstall(join(top, 'src'))
  assert.deepEqual([(await store.restore('2f43313d')).paths, read('main.js')], [['main.js'], 'export const n = 4444\n'])
  git(top, 'gc', '-q', '--prune=now')
  await assert.rejects(store.restore('2f43313d'), { code: 'LEGACY_UNREADABLE', message: /git gc/ })
})

function addToManifest(copy, rel, size) {
  const manifest = JSON.parse(readFileSync(join(copy, 'manifest.json'), 'utf8'))
  manifest.files.push({ rel, size, mtimeMs: 0, mode: 0o100644 })
  writeFileSync(join(copy, 'manifest.json'), JSON.stringify(manifest))
}

test("the old manifest never replaces the workspace's own, and dots in a name are fine", async () => {
  const { store, read, write, copies } = oldInstall()
  writeFiles(join(copies, FIRST_COPY), { '[...slug].tsx': '1' })
  addToManifest(join(copies, FIRST_COPY), '[...slug].tsx', 1)
  addToManifest(join(copies, FIRST_COPY), 'manifest.json', 2)
  write({ 'manifest.json': '{}' })
  const { skipped } = await store.restore('28a2d1ed', { exact: true })
  assert.deepEqual(
    [reasons(skipped), read('manifest.json'), read('[...slug].tsx')],
    [{ 'manifest.json': 'unreadable' }, '{}', '1'],
  )
})

const FAULTS = {
  'a path that leads out': copy => addToManifest(copy, `../${FIRST_COPY}/run.sh`, 18),
  'a missing file': copy => rmSync(join(copy, 'run.sh')),
  'a wrong hash': copy => writeFileSync(join(copy, 'notes.txt'), 'NOTES\n'),
  'a link in place of a folder': copy => {
    renameSync(join(copy, 'src'), join(copy, 'real'))
    symlinkSync('real', join(copy, 'src'))
  },
}
for (const [fault, cause] of Object.entries(FAULTS)) {
  test(`an old copy with ${fault} is refused before any write`, posixOnly, async () => {
    const { store, root, copies } = oldInstall()
    cause(join(copies, HASHED_COPY))
    await assert.rejects(store.restore('d0c12061'), { code: 'LEGACY_UNREADABLE' })
    assert.deepEqual(picture(root), {})
  })
}

test('refs are checked for shape, version 1 records are read, and a broken file is reported', async () => {
  const { store, medium } = oldInstall(tempDir(), find => {
    find('28a2d1ed').ref = `../${FIRST_COPY}`
    find('d7993fa5').ref = '--output=x'
    find('b344a208').time = 'invalid'
    for (const key of ['kind', 'config', 'tree']) delete find('59317d6e')[key]
  })
  writeFileSync(medium, `\ufeff${readFileSync(medium, 'utf8').replaceAll('\n', '\r\n')}`)
  for (const id of ['28a2d1ed', 'd7993fa5']) await assert.rejects(store.restore(id), { code: 'LEGACY_UNREADABLE' })
  assert.deepEqual([(await store.find('59317d6e')).kind, (await store.list()).length], ['mutation', 7])
  assert.match((await store.status()).warnings[0].message, /b344a208/)

  writeFileSync(medium, '{')
  await store.capture()
  assert.deepEqual([(await store.list()).length, (await store.status()).warnings[0].code], [1, 'LEGACY_UNREADABLE'])
})

test('provider git adds a commit, runs no hook, and leaves the index and history alone', posixOnly, async () => {
  const { store, root, at, write } = setUp(tempRepo({ a: '1', touched: '1' }), { provider: 'git' })
  write({ '.git/hooks/post-index-change': `#!/bin/sh\ntouch '${at('hooked')}'\n`, '.git/index.lock': '' })
  chmodSync(at('.git/hooks/post-index-change'), 0o755)
  utimesSync(at('touched'), 1000, 1000)
  const state = () => [readFileSync(at('.git/index')), git(root, 'for-each-ref'), existsSync(at('hooked'))]
  const before = state()
  const clean = await store.capture()
  write({ a: '2' })
  const dirty = await store.capture()
  assert.deepEqual(
    [clean, dirty].map(({ provider, ref }) => [provider, git(root, 'show', `${ref}:a`)]),
    [
      ['git', '1'],
      ['git', '2'],
    ],
  )
  await store.restore(clean.id)
  assert.deepEqual(state(), before)
})

test(
  'git is started as gitBin, without prompts, locks or hooks, and only for the listed commands',
  posixOnly,
  async () => {
    const bin = tempDir({
      git: '#!/bin/sh\necho "$GIT_TERMINAL_PROMPT$GIT_OPTIONAL_LOCKS $*" >> "$0.log"\nexec git "$@"\n',
    })
    chmodSync(join(bin, 'git'), 0o755)
    const root = tempRepo({ a: '1', 'dist/b': '1' })
    const old = oldInstall(root, find => (find('d7993fa5').ref = git(root, 'rev-parse', 'HEAD').trim()))
    Object.assign(old.settings, { provider: 'git', gitBin: join(bin, 'git') })
    await old.store.capture()
    old.write({ a: '2' })
    await old.store.capture()
    await old.store.restore('d7993fa5', { exact: true })

    const runs = readFileSync(join(bin, 'git.log'), 'utf8').trim().split('\n')
    for (const line of runs)
      assert.match(line, /^00 (-c hook\.\S+\.enabled=false )+-c core\.hooksPath=\S+ -c core\.fsmonitor=false /)
    const commands = runs.map(line => /^00 (?:-c \S+ )*(stash \S+|restore \S+|\S+)/.exec(line)[1])
    assert.deepEqual(
      new Set(commands),
      new Set(['rev-parse', 'stash create', 'commit-tree', 'ls-files', 'ls-tree', 'restore --worktree']),
    )
  },
)

test('provider git fails loudly outside a repository and before the first commit', async () => {
  const { store, root } = setUp({ a: '1' }, { provider: 'git' })
  await assert.rejects(store.capture(), { code: 'GIT_FAILED' })
  git(root, 'init', '-q')
  await assert.rejects(store.capture(), { code: 'GIT_FAILED' })
  assert.deepEqual(await store.list(), [])
  assert.equal((await store.capture({ kind: 'guard' })).provider, 'copy')
})
