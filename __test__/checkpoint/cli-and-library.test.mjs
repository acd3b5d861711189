// Diffs, the command line and the library.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { openWorkspace } from '../../dist/index.js'
import { tempDir } from '../support/files.ts'
import { retake, retakeBin, run } from '../support/programs.ts'
import { ALPHANUMERIC, seeded } from '../support/random.ts'
import { picture, posixOnly, setUp } from './support.mjs'

test('a diff shows content, modes, links and empty folders', posixOnly, async () => {
  const { store, at, write } = setUp({ text: 'a\nb\nc', binary: '\0a', gone: 'x\n', mode: '1', huge: '' })
  const first = await store.capture()
  write({ text: 'a\nB\nc', binary: '\0b', 'new/file': '1\n2\n', huge: 'x'.repeat(5_000_000) })
  rmSync(at('gone'))
  chmodSync(at('mode'), 0o755)
  symlinkSync('text', at('link'))
  mkdirSync(at('empty'))
  const { files, to } = await store.diff(first.id)
  assert.deepEqual(
    files.map(file => [file.path, file.status, file.additions, file.deletions, file.summary]),
    [
      ['binary', 'changed', 0, 0, 'binary'],
      ['empty', 'added', 0, 0, undefined],
      ['gone', 'removed', 0, 1, undefined],
      ['huge', 'changed', 0, 0, 'too-large'],
      ['link', 'added', 1, 0, undefined],
      ['mode', 'changed', 0, 0, undefined],
      ['new/file', 'added', 2, 0, undefined],
      ['text', 'changed', 1, 1, undefined],
    ],
  )
  const lines = [' a', '-b', '+B', ' c', '\\ No newline at end of file']
  assert.deepEqual(
    [to, files[5].after.mode, files[7].hunks],
    [null, '755', [{ oldStart: 1, oldLines: 3, newStart: 1, newLines: 3, lines }]],
  )

  const second = await store.capture()
  assert.deepEqual((await store.diff(first.id, second.id)).files, files)
  const pairs = [
    [first.tree, second.tree],
    [first.tree, '0'.repeat(64)],
  ]
  assert.deepEqual(await store.totals(pairs), [{ files: 8, additions: 4, deletions: 2, skipped: 0 }, null])
})

test('a diff does not answer "no changes" for a mistyped path, or a file that outgrew the limit', async () => {
  const { store, cli, write } = setUp({ a: '1' })
  const { id } = await store.capture()
  write({ a: 'grown' })
  await assert.rejects(store.diff(id, undefined, { files: ['a', 'b'] }), { code: 'NOT_FOUND', message: / b$/ })
  await assert.rejects(store.diff(id, undefined, { files: [] }), { code: 'INVALID_ARGUMENT' })
  assert.equal((await cli(['diff', `#${id}`, '--max-file-bytes', '2'])).code, 2)
})

test('what no checkpoint holds is named by a diff, and flagged by a restore once it is gone', async () => {
  const { store, cli, at, write } = setUp({ a: '1', 'bin/x': '1', 'src/build/y': '1', '.gitignore': 'bin/\nbuild/\n' })
  const { id } = await store.capture()
  write({ 'bin/x': '2' })
  assert.equal(
    (await cli(['diff', id, '--file', 'bin/x'])).stdout,
    '0 files changed, +0 -0.\nNot compared (1):\n  bin (ignored)\n',
  )
  rmSync(at('src'), { recursive: true })
  assert.deepEqual((await store.preview(id)).gone, [{ path: 'src/build', reason: 'ignored' }])
  assert.match(
    (await cli(['restore', id, '--yes'])).stdout,
    /\nWARNING: .* are gone.*\n {2}src\/build \(ignored\)\n.*leaves them alone:\n {2}bin /,
  )
})

test('an empty list names its session, and a subfolder lists the project above unless it is named', async () => {
  const { store, root, snapshotDir, cli, at } = setUp({ 'src/a': '1' })
  await store.capture()
  assert.equal((await cli(['list', '--session', 'other'])).stdout, `${root} has no checkpoints of the session other.\n`)
  const list = (...flags) => retake(['checkpoint', 'list', '--store', snapshotDir, ...flags], { cwd: at('src') })
  const above = await list()
  assert.deepEqual([above.stdout, above.stderr], [(await cli(['list'])).stdout, `retake: in ${root}\n`])
  const { stdout } = await list('--workspace', '.')
  assert.ok(stdout.startsWith(`${at('src')} has no checkpoints.`), stdout)
})

test('the command that a restore prints undoes it, from any folder', posixOnly, async () => {
  const { store, cli, read, write } = setUp(join(tempDir({ "it's $HOME/a": '1' }), "it's $HOME"))
  const { id } = await store.capture()
  write({ a: '2' })
  const [, undo] = /to take this back: retake (.*)\)/.exec((await cli(['restore', id, '--yes'])).stdout)
  const { stderr } = await run(['sh', '-c', `"$0" "$1" ${undo} --yes`, process.execPath, retakeBin], { cwd: tempDir() })
  assert.deepEqual([stderr, read('a')], ['', '2'])
})

test('the printed diff of random edits is a patch that git applies', async () => {
  const random = seeded(3)
  const text = () =>
    Array.from({ length: random.below(60) }, () => random.pick(['a', 'b', 'c', 'c', 'c', 'c', '', '公'])).join('\n')
  const version = () => Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`f${index}`, text()]))
  const old = version()
  const { store, root, cli, write } = setUp(old)
  const { id } = await store.capture()
  write(version())
  const copy = tempDir(old)
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: copy, input: (await cli(['diff', id])).stdout })
  assert.deepEqual(picture(copy), picture(root))
})

test('a diff shows no secret, not even from the middle of a key', async () => {
  const random = seeded(1)
  const [token, other] = [1, 2].map(() => `ghp_${random.text(ALPHANUMERIC, 36)}`)
  const body = Array.from({ length: 20 }, () => random.text(ALPHANUMERIC, 64))
  const key = lines => [`-----BEGIN ${'PRIVATE'} KEY-----`, ...lines, `-----END ${'PRIVATE'} KEY-----`, ''].join('\n')
  const { store, write } = setUp({ '.env': `TOKEN=${token}\nPORT=1\n`, key: key(body) })
  const { id } = await store.capture()
  write({ '.env': `TOKEN=${other}\nPORT=2\n`, key: key(body.with(10, body[0])) })
  const { files } = await store.diff(id)
  for (const secret of [token, other, ...body]) assert.ok(!JSON.stringify(files).includes(secret))
  assert.deepEqual([files[0].hunks[0].lines.includes('+PORT=2'), files[1].summary], [true, 'redacted'])
})

test('the command line, from create to undo', posixOnly, async () => {
  const hostile = 'a\u001b[2J\u202e'
  const { root, read, write } = setUp({ [hostile]: '1\n' })
  const env = { DSH_HOME: tempDir() }
  const cli = (...args) => retake(['checkpoint', ...args], { cwd: root, env })
  const json = async (...args) => JSON.parse((await cli(...args, '--json')).stdout)
  const { id, files, skipped } = await json('create', '--note', hostile)
  assert.deepEqual([files, skipped, (await json('list'))[0].note, (await cli('diff', id)).code], [1, [], hostile, 0])

  write({ [hostile]: `${hostile}\n`, new: '' })
  for (const [args, code] of [
    [['list'], 0],
    [['preview', id], 0],
    [['diff', id], 2],
  ]) {
    const printed = await cli(...args)
    assert.deepEqual(
      [printed.code, printed.stdout.includes(String.raw`a\u{001b}[2J\u{202e}`), printed.stdout.includes('\u001b')],
      [code, true, false],
    )
  }
  const refused = await cli('restore', id)
  assert.deepEqual(
    [refused.code, /CONFIRMATION_REQUIRED.*--yes/.test(refused.stderr), read(hostile)],
    [1, true, `${hostile}\n`],
  )

  const { restored, kept, guard } = await json('restore', id.slice(0, 8), '--yes')
  assert.deepEqual([restored, kept, read(hostile)], [1, ['new'], '1\n'])
  assert.match(
    (await cli('restore', guard, '--yes')).stdout,
    /restored 1 file\(s\) from .*\n[^]*to take this back: retake revert \w{8}\)\n/,
  )

  const limited = ['restore', id, '--yes', '--max-file-bytes', '2']
  assert.match((await cli(...limited)).stderr, /GUARD_INCOMPLETE.*--allow-unprotected/)
  assert.deepEqual((await json(...limited, '--allow-unprotected')).setAside, [hostile])
  assert.match(
    (await cli('list', '--workspace', 'missing')).stderr,
    /NOT_FOUND: the workspace .*missing is not a folder/,
  )
})

test('the library shares its store with the command line, through a link to the root too', posixOnly, async () => {
  const { root, snapshotDir, cli, read, write } = setUp({ a: '1' })
  const alias = join(tempDir(), 'alias')
  symlinkSync(root, alias)
  const workspace = await openWorkspace({ root: alias, storeDir: snapshotDir })
  const { id } = await workspace.capture({ note: 'first' })
  assert.match((await cli(['list'])).stdout, /manual .* first/)
  write({ a: '2' })
  assert.deepEqual([(await workspace.diff(id)).files.length, (await workspace.preview(id)).changes.length], [1, 1])
  await assert.rejects(workspace.restore(id, { file: ['b'] }), { code: 'INVALID_ARGUMENT' })
  await assert.rejects(workspace.restore(undefined), { code: 'INVALID_ARGUMENT' })
  await workspace.restore(id)
  assert.deepEqual([read('a'), (await workspace.list()).map(record => record.kind)], ['1', ['manual', 'guard']])
  await workspace.close()
  await assert.rejects(workspace.capture(), { code: 'CLOSED' })
})

test('the library refuses bad options by name', async () => {
  const root = tempDir({ file: '' })
  const cases = [
    [undefined, 'INVALID_ARGUMENT', /root/],
    [{ root: join(root, 'file') }, 'NOT_FOUND', /not a folder/],
    [{ root, maxFiles: -1 }, 'INVALID_ARGUMENT', /maxFiles/],
    [{ root, maxSnapshots: 0 }, 'INVALID_CONFIG', /maxSnapshots/],
    [{ root, storedir: 'x' }, 'INVALID_ARGUMENT', /storedir.*storeDir/],
    [{ root, provider: 'git' }, 'INVALID_ARGUMENT', /provider/],
  ]
  for (const [options, code, message] of cases) await assert.rejects(openWorkspace(options), { code, message })
})
