// With default settings, a folder is left out for what it holds, and never for its name.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { git, retakeBin, tempRepo } from '../support/programs.ts'
import { CACHE_TAG, picture, reasons, setUp } from './support.mjs'

const commit = (folder, message) => (git(folder, 'add', '-A'), git(folder, 'commit', '-qm', message))
const newest = folder => git(folder, 'log', '-1', '--format=%s').trim()

test('untracked source is held under any name', async () => {
  const folders = [
    'bin',
    'src/bin',
    'scripts/build',
    'dist',
    'obj',
    'Library',
    'Temp',
    'Logs',
    'target',
    'venv',
    'vendor',
    'docs/node_modules',
    '.idea',
  ]
  folders.push(
    'src/db',
    'src/format',
    'src/hooks',
    'src/locks',
    'legacy/CVSROOT',
    'api/HEAD',
    'api/objects',
    'api/refs',
    'service/app',
  )
  const { store, root, write } = setUp(tempRepo({ a: '1' }))
  write(Object.fromEntries(folders.map(folder => [`${folder}/work.txt`, folder])))
  write({ 'service/pyvenv.cfg': '', 'states/CURRENT': '', 'states/LOCK': '', 'states/LOG': '' })
  const [before, { id, skipped }] = [picture(root), await store.capture()]
  git(root, 'clean', '-fdxq')
  await store.restore(id)
  assert.deepEqual([skipped, picture(root)], [[], before])
})

test('caches, environments and installed packages are left out whole, and go unmentioned', async () => {
  const { store } = setUp({
    'out/CACHEDIR.TAG': CACHE_TAG,
    'out/a': '',
    'fake/CACHEDIR.TAG': 'not the signature',
    'fake/a': '',
    'py/pyvenv.cfg': 'home = /usr/bin',
    'py/bin/activate': '',
    'web/node_modules/left-pad/package.json': '{}',
    '.gitignore': 'data/\ndist/\n',
    'data/small': '',
    'dist/a': '',
  })
  const { skipped, unprotected } = await store.capture()
  assert.deepEqual(reasons(skipped), {
    out: 'generated',
    py: 'generated',
    data: 'ignored',
    dist: 'ignored',
    'web/node_modules': 'generated',
  })
  assert.deepEqual(reasons(unprotected), { data: 'ignored' })
})

test('a limit error names the largest folders', async () => {
  const { store } = setUp(
    { 'small/a': '1', 'data/raw/a': Buffer.alloc(4000), 'data/raw/b': Buffer.alloc(4000) },
    { maxTotalBytes: 5000 },
  )
  await assert.rejects(store.capture(), { code: 'LIMIT_EXCEEDED', message: /data/ })
})

test('an ignore pattern means what it means to git', async () => {
  const patterns = [
    '{a,b}',
    'x{',
    '[!c]d',
    '[[:digit:]]n',
    'e\\ ',
    '\\#f',
    'g/**/h',
    '**i',
    '[l',
    'm[]]',
    '*.o',
    '!keep.o',
    'UP',
  ]
  const names = [
    'a',
    'b',
    '{a,b}',
    'x{',
    'cd',
    'dd',
    '1n',
    'an',
    '#f',
    'g/h',
    'g/x/h',
    'zi',
    '[l',
    'm]',
    'y.o',
    'keep.o',
    'up',
  ]
  const { store, root, write } = setUp(tempRepo({ '.gitignore': patterns.join('\n') }), { keepIgnoredFiles: false })
  write(Object.fromEntries(names.map(name => [name, ''])))
  const ignored = git(root, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard').split('\0').filter(Boolean)
  assert.deepEqual(Object.keys(reasons((await store.capture()).skipped)).toSorted(), ignored.toSorted())
})

test('version history is never rewound, whatever it is called', async () => {
  const { store, root, at, read, write } = setUp({
    a: '1',
    '.hg/store/data': '1',
    '.svn/wc.db': '1',
    '.jj/repo/op': '1',
    'CVS/Entries': '1',
    'CVS/Root': '',
    'CVS/Repository': '',
  })
  git(root, 'init', '-q', '--separate-git-dir', at('history'))
  commit(root, 'first')
  git(root, 'clone', '-q', '--bare', '.', 'mirror')
  const { id } = await store.capture()
  write({ a: '2', '.hg/store/data': '2', '.svn/wc.db': '2', '.jj/repo/op': '2', 'CVS/Entries': '2' })
  git(root, 'commit', '-qm', 'second', 'a')
  git(root, 'push', '-q', './mirror', 'HEAD')
  git(root, 'init', '-q', '--bare', 'newer')
  assert.deepEqual((await store.restore(id, { exact: true })).paths, ['a'])
  assert.deepEqual(
    [newest(root), newest(at('mirror')), read('.hg/store/data'), read('CVS/Entries')],
    ['second', 'second', '2', '2'],
  )
  assert.match(read('newer/HEAD'), /^ref: /)
})

test('another checkout inside the workspace is left alone', async () => {
  const { store, root, at, read, write } = setUp(tempRepo({ a: '1' }))
  git(root, 'worktree', 'add', '-q', 'trees/old')
  git(root, 'clone', '-q', '.', 'clone')
  const { id, skipped } = await store.capture()
  assert.equal(reasons(skipped)['trees/old'], 'checkout')
  git(root, 'worktree', 'add', '-q', 'trees/new')
  write({ a: '2', 'trees/old/a': '2', 'trees/new/a': '2', 'clone/a': '2' })
  commit(at('clone'), 'theirs')
  assert.deepEqual((await store.restore(id, { exact: true })).paths, ['a'])
  assert.deepEqual(['trees/old/a', 'trees/new/a', 'clone/a'].map(read), ['2', '2', '2'])
})

test("in a clone inside the project, a restore takes back the agent's own edits and nobody else's", async () => {
  const { store, root, read, write } = setUp(tempRepo({ a: '1' }))
  for (const name of ['agents', 'mine']) git(root, 'clone', '-q', '.', name)
  const byHand = await store.capture()
  const { id } = await store.capture({ sessionId: 's', calls: [{ name: 'bash' }] })
  write({ 'agents/a': '2' })
  await store.settle(id)
  write({ 'mine/a': '2' })
  assert.deepEqual(reasons((await store.preview(byHand.id)).skipped), { agents: 'checkout', mine: 'checkout' })
  assert.deepEqual((await store.restore(id)).paths, ['agents/a'])
  const { guard, paths } = await store.restore(byHand.id, { files: ['mine'] })
  await store.restore(guard)
  assert.deepEqual([paths, read('mine/a')], [['mine/a'], '2'])
})

test(
  'a write through a mapping that is already dirty is captured',
  { skip: process.platform !== 'linux' },
  async () => {
    const { store, root, place, at, read } = setUp({ d: '00' })
    const script = `
import mmap, os, subprocess, sys, time
file = open('d', 'r+b'); mapped = mmap.mmap(file.fileno(), 0)
mapped[:] = b'v1'
# A file written in the tick of the scan is read again anyway, which would hide the fault.
while time.time() < os.stat('d').st_ctime + 0.05: pass
subprocess.run(sys.argv[1:], check=True)
mapped[:] = b'v2'`
    execFileSync('python3', ['-c', script, process.execPath, retakeBin, 'checkpoint', 'create', ...place], {
      cwd: root,
    })
    const { id } = await store.capture()
    rmSync(at('d'))
    await store.restore(id)
    assert.equal(read('d'), 'v2')
  },
)
