// The tab on stores that are empty, slow, broken, odd and large.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach, before, describe, test } from 'node:test'
import { agentStep, openStore } from '../support/store.mjs'
import { approve } from '../support/driver.ts'
import { projectRoot, tempDir, writeFiles } from '../support/files.ts'
import { run } from '../support/programs.ts'
import { eventually, needsBrowser, openTab, picture, startSite, texts } from './browser.ts'

const posix = { skip: process.platform === 'win32' && 'needs links, modes and any character in a name' }
const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('')

const DIE_WHILE_RESTORING = `
  import { readFileSync } from 'node:fs'
  import { openWorkspace } from 'dsh-retake'
  const [root, storeDir, id] = process.argv.slice(1)
  void (await openWorkspace({ root, storeDir })).restore(id)
  await new Promise(setImmediate)
  while (readFileSync(root + '/1000', 'utf8') === 'new');
  process.kill(process.pid, 'SIGKILL')`

describe('the Checkpoints tab', needsBrowser, () => {
  const snapshotDir = tempDir()
  let site, page, tab

  const file = name => tab.getByRole('region', { name, exact: true })
  const refresh = () => tab.getByRole('button', { name: 'Refresh' }).click()
  const configure = patch =>
    site.web.evaluate((ctx, values) => ctx.get('settings').update('checkpoint-rewind', values), patch).then(refresh)

  async function show(root) {
    if (await tab.locator('.rt-details').count()) await tab.getByRole('button', { name: 'Close' }).click()
    await refresh()
    await tab.getByLabel('Workspace', { exact: true }).selectOption(root)
  }

  /** A workspace with one checkpoint of `files`, which `change` then alters. Its diff is left on show. */
  async function showChange(files, change, label = {}) {
    const root = tempDir(files)
    const store = openStore({ root, snapshotDir })
    await store.capture({ sessionId: 'session-1', ...label })
    await store.close()
    change(root)
    await show(root)
    await tab.locator('.rt-step').click()
    await tab.locator('.rt-summary').waitFor()
    return root
  }

  before(async () => {
    site = await startSite(() => 'Ready.')
    await site.web.evaluate((ctx, values) => ctx.get('settings').update('checkpoint-rewind', values), {
      snapshotDir,
      diffRenderer: 'side-by-side',
    })
    page = await site.visit()
  })
  afterEach(t => picture(page, t.name))
  after(() => site?.close())

  test('says that it is loading, that the host did not answer, and that there is nothing yet', async () => {
    const held = Promise.withResolvers()
    await page.route('**/retakeTimeline/workspaces', held.resolve, { times: 1 })
    tab = await openTab(page)
    await tab.getByRole('status', { name: 'Loading' }).waitFor()
    await picture(page, 'loading')
    await (await held.promise).abort()
    await tab.getByRole('alert').getByText('The checkpoints could not be read').waitFor()
    await picture(page, 'error')
    await tab.getByRole('button', { name: 'Try again' }).click()
    await tab.getByText('No checkpoints yet').waitFor()
  })

  test('shows names, notes, prompts and contents as text', posix, async () => {
    const markup = '<img src=x onerror=document.title=1>'
    const label = { note: markup, turn: 1, prompt: markup, calls: [{ name: markup, summary: markup }] }
    const names = { [markup]: `${markup}\n`, 'a\nb\u202etxt.exe': 'if (admin\u202e) {}\n', '说明.md': '你好\n' }
    await showChange({}, root => writeFiles(root, names), label)

    assert.deepEqual(await texts(tab.locator('.rt-file .rt-path')), [markup, 'a‹LF›b‹U+202E›txt.exe', '说明.md'])
    assert.deepEqual(await texts(tab.locator('.rt-code')), [markup, 'if (admin‹U+202E›) {}', '你好'])
    assert.deepEqual(await texts(tab.locator('.rt-prompt h4 bdi, .rt-step .rt-note, .rt-step code')), [
      markup,
      markup,
      markup,
    ])
    assert.equal(await tab.locator('img').count(), 0)
  })

  test('summarises binary and huge files, hides secrets, and names other kinds of change', posix, async () => {
    const token = fill => `GITHUB_TOKEN=${'ghp'}_${fill.repeat(6)}\n`
    const files = {
      'logo.png': Buffer.alloc(2048),
      'dump.sql': 'x\n',
      '.env': token('aB3dE9'),
      'run.sh': 'exit\n',
      current: 'v1\n',
    }
    await showChange(files, root => {
      writeFiles(root, {
        'logo.png': Buffer.alloc(3072),
        'dump.sql': 'insert\n'.repeat(3 << 20),
        '.env': token('Zy7xW2'),
      })
      chmodSync(join(root, 'run.sh'), 0o700)
      rmSync(join(root, 'current'))
      symlinkSync('run.sh', join(root, 'current'))
    })
    assert.deepEqual(await texts(file('logo.png')), ['logo.png Binary file · 2.0 kB → 3.1 kB'])
    assert.deepEqual(await texts(file('dump.sql')), ['dump.sql Too large to compare line by line · 2 B → 22.0 MB'])
    assert.match((await texts(file('run.sh')))[0], /^run\.sh mode 6\d\d → 700$/)
    assert.match((await texts(file('current')))[0], /^current file → link/)
    assert.match((await texts(file('.env')))[0], /Only secrets differ/)
    assert.doesNotMatch(await page.content(), /aB3dE9|Zy7xW2/)
  })

  test('shows line endings only where they matter, and the changed stretch of an enormous line', async () => {
    const bundle = middle => `${'a();'.repeat(5000)}${middle};${'b();'.repeat(5000)}\n`
    await showChange(
      { 'dos.txt': 'a\r\nb\r\n', 'converted.txt': 'a\n', 'end.txt': 'a\n', 'app.min.js': bundle('before') },
      root =>
        writeFiles(root, {
          'dos.txt': 'a\r\nc\r\n',
          'converted.txt': 'a\r\n',
          'end.txt': 'a',
          'app.min.js': bundle('after'),
        }),
    )
    const rows = name => texts(file(name).locator('tr:has(.rt-code)'))
    assert.equal(await tab.getByLabel('Side by side').isChecked(), true)
    assert.deepEqual(await rows('dos.txt'), ['1 a 1 a', '2 b 2 c'])
    assert.deepEqual(await rows('converted.txt'), ['1 a 1 a‹CR›'])
    assert.deepEqual(await rows('end.txt'), ['1 a 1 ano newline at end'])
    assert.deepEqual(await texts(file('app.min.js').locator('mark')), ['before', 'after'])
    assert.ok((await rows('app.min.js'))[0].length < 5000)
  })

  test('draws a huge diff a page at a time, and fetches a file that did not fit', async () => {
    const generated = Array.from({ length: 130 }, (_, at) => [
      `gen/${String(at).padStart(3, '0')}.txt`,
      numbered(1500, line => `file ${at} line ${line} ${'-'.repeat(40)}`),
    ])
    await showChange({}, root => writeFiles(root, Object.fromEntries(generated)))
    assert.match((await texts(tab.locator('.rt-summary')))[0], /^130 files changed \+195000 /)
    assert.equal(await tab.locator('.rt-lines tr').count(), 400)
    await tab.getByRole('button', { name: 'Show more (30 left)' }).click()
    await file('gen/129.txt').getByRole('button').click()
    await file('gen/129.txt').getByText('file 129 line 0 ').waitFor()
  })

  test('gives the cause when a checkpoint has gone since the timeline was read', async () => {
    const root = await showChange({ 'a.txt': 'a\n' }, folder => writeFiles(folder, { 'a.txt': 'b\n' }))
    const store = openStore({ root, snapshotDir })
    await store.capture({ sessionId: 'session-2' })
    await store.clear({ sessionId: 'session-1' })
    await store.close()
    await tab.getByLabel('Restore', { exact: true }).check()
    assert.match(await tab.getByRole('alert').innerText(), /could not be previewed\s+NOT_FOUND: /)
    assert.equal(await tab.locator('.rt-command').count(), 0)
  })

  test('warns of an obstacle, and yields a command that /rewind reads back for any name', posix, async () => {
    const odd = ['a, b.txt', ' spaced ', 'line\nfeed']
    const root = tempDir({ ...Object.fromEntries(odd.map(name => [name, 'old'])), 'plain.txt': 'old', blocked: 'old' })
    const sessionId = await site.web.openSession(root)
    await site.web.command(sessionId, '/checkpoint note before')
    writeFiles(root, Object.fromEntries([...odd, 'plain.txt'].map(name => [name, 'new'])))
    rmSync(join(root, 'blocked'))
    mkdirSync(join(root, 'blocked'))
    await show(root)
    await tab.locator('.rt-step', { hasText: 'before' }).click()
    await tab.getByLabel('Restore', { exact: true }).check()
    await tab.getByText('file then, folder now').waitFor()
    await tab.getByRole('checkbox', { name: 'plain.txt' }).uncheck()
    assert.equal(await tab.getByText('is in the way').count(), 1)
    await tab.getByRole('checkbox', { name: 'blocked' }).uncheck()
    assert.equal(await tab.getByText('is in the way').count(), 0)

    const outcome = await site.web.command(sessionId, await tab.locator('.rt-command code').textContent(), approve)
    assert.equal(outcome.kind, 'success', outcome.text)
    assert.deepEqual(
      [...odd, 'plain.txt'].map(name => readFileSync(join(root, name), 'utf8')),
      ['old', 'old', 'old', 'new'],
    )
  })

  test('locks the tick boxes when the settings forbid choosing files', async () => {
    await showChange({ 'a.txt': 'old' }, root => writeFiles(root, { 'a.txt': 'new' }))
    await tab.getByLabel('Restore', { exact: true }).check()
    const locked = () =>
      Promise.all(['a.txt', 'Move newer files aside'].map(name => tab.getByRole('checkbox', { name }).isDisabled()))
    assert.deepEqual(await locked(), [false, false])
    await configure({ selectiveRestore: false })
    await eventually(locked, [true, false])
    await tab.getByText('while selectiveRestore is off').waitFor()
    await configure({ selectiveRestore: true, workspaceRestore: 'reset-hard' })
    await eventually(locked, [true, true])
    assert.match(await tab.locator('.rt-command code').innerText(), / --exact$/)
    await configure({ workspaceRestore: 'restore' })
  })

  test('shows the settings that changed', async () => {
    await showChange({ 'a.txt': 'old' }, root => writeFiles(root, { 'a.txt': 'new' }), { config: { maxSnapshots: 7 } })
    assert.deepEqual(await texts(tab.locator('.rt-paths')), [
      '1 checkpoint setting changed maxSnapshots: 7 → "unlimited"',
    ])
  })

  test('shows where checkpoints were pruned, and which have lost large files', async () => {
    const root = tempDir()
    const store = openStore({ root, snapshotDir, settings: () => ({ maxSnapshots: 3, maxSnapshotBytes: 1024 }) })
    for (let step = 1; step <= 6; step++) {
      writeFiles(root, { large: randomBytes(100_000) })
      await store.capture({ sessionId: 'session-1', kind: 'auto', turn: 1, step })
    }
    await store.close()
    await show(root)
    await tab.locator('li', { hasText: '1 large file no longer held' }).getByText('2 checkpoints pruned here').waitFor()
  })

  test('warns of a restore that was killed half way', posix, async () => {
    const filled = text => Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`${1000 + at}`, text]))
    const root = tempDir(filled('old'))
    const store = openStore({ root, snapshotDir })
    const { id } = await store.capture()
    // The restore may end before the kill lands.
    while (!(await store.status()).interrupted) {
      writeFiles(root, filled('new'))
      const { stderr } = await run(
        [process.execPath, '--input-type=module', '-e', DIE_WHILE_RESTORING, root, snapshotDir, id],
        { cwd: projectRoot },
      )
      assert.equal(stderr, '')
    }
    await store.close()
    await show(root)
    assert.match(
      await tab.getByRole('alert').innerText(),
      new RegExp(`#${id.slice(0, 8)} was interrupted[^]*/rewind finish.*/rewind undo`),
    )
  })

  test('does not call the deletion of an ignored folder "no change"', async () => {
    const root = tempDir({ '.gitignore': 'bin/\ndist/\n', 'bin/tool': 'x', 'dist/out': 'x' })
    const store = openStore({ root, snapshotDir })
    await agentStep(store, () => rmSync(join(root, 'bin'), { recursive: true }))
    await store.close()
    await show(root)
    await tab.locator('.rt-step', { hasText: '1 path not compared' }).click()
    await tab.getByText('No differences in the files that checkpoints hold').waitFor()
    assert.deepEqual(await texts(tab.locator('.rt-paths')), ['2 paths not compared bin ignored dist ignored'])
    await tab.getByLabel('Restore', { exact: true }).check()
    await eventually(() => texts(tab.locator('.rt-paths[data-tone=warn] li')), ['bin ignored'])
  })

  test('says that a store is damaged, lets another workspace be picked, and recovers after a capture', async () => {
    const sound = await showChange({ 'a.txt': 'old' }, root => writeFiles(root, { 'a.txt': 'new' }))
    const root = tempDir({ 'a.txt': 'a' })
    const store = openStore({ root, snapshotDir })
    await store.capture()
    writeFileSync(join((await store.status()).folder, 'store.db'), Buffer.alloc(8192))
    await show(root)
    assert.match(await tab.getByRole('alert').innerText(), /could not be read\s+STORE_DAMAGED: .*take a new checkpoint/)
    await picture(page, 'damaged')
    await show(sound)
    await tab.locator('.rt-step').waitFor()

    await show(root)
    await tab.getByRole('alert').waitFor()
    await store.capture({ note: 'afresh' }).finally(() => store.close())
    await tab.getByRole('button', { name: 'Try again' }).click()
    await tab.locator('.rt-step', { hasText: 'afresh' }).waitFor()
  })

  test('tells workspaces of one name apart by their paths', async () => {
    const roots = ['app', 'app', 'docs'].map(name => join(tempDir({ [`${name}/a.txt`]: 'a' }), name))
    for (const root of roots) {
      const store = openStore({ root, snapshotDir })
      await store.capture().finally(() => store.close())
    }
    await show(roots[2])
    const names = await tab.locator('option').allTextContents()
    for (const name of [`app · ${roots[0]}`, `app · ${roots[1]}`, 'docs']) assert.ok(names.includes(name), name)
  })

  test('yields a command that any session can run, for a checkpoint that none owns', async () => {
    const files = { 'a.txt': 'old', 'b.txt': 'old' }
    const root = await showChange(files, folder => writeFiles(folder, { 'a.txt': 'new', 'b.txt': 'new' }), {
      sessionId: undefined,
    })
    await tab.getByRole('region', { name: 'Command line' }).waitFor()
    await tab.getByLabel('Restore', { exact: true }).check()
    await tab.getByRole('checkbox', { name: 'b.txt' }).uncheck()
    assert.equal(await tab.getByLabel('Files and conversation').count(), 0)

    const outcome = await site.web.command(
      await site.web.openSession(root),
      await tab.locator('.rt-command code').textContent(),
      approve,
    )
    assert.equal(outcome.kind, 'success', outcome.text)
    assert.deepEqual(
      Object.keys(files).map(name => readFileSync(join(root, name), 'utf8')),
      ['old', 'new'],
    )
  })

  test('with 1,000 checkpoints, draws and counts one page, and searches them all', async () => {
    const root = tempDir()
    const store = openStore({ root, snapshotDir, settings: () => ({ maxSnapshots: 1000 }) })
    for (let at = 0; at < 1000; at++) {
      writeFiles(root, { 'count.txt': `${at}\n` })
      const turn = 1 + Math.floor(at / 10)
      await store.capture({
        sessionId: 'session-1',
        kind: 'mutation',
        turn,
        prompt: `Task ${turn}`,
        calls: [{ name: 'bash', summary: `step-${at}.` }],
      })
    }
    await store.close()
    let counted = 0
    page.on(
      'request',
      request =>
        request.url().endsWith('/totals') &&
        request.postData().includes(JSON.stringify(root)) &&
        (counted += request.postDataJSON().payload.args.request.spans.length),
    )

    await show(root)
    await tab.getByText('1,000 checkpoints', { exact: true }).waitFor()
    await eventually(() => tab.locator('.rt-step .rt-totals').count(), 49)
    assert.deepEqual([await tab.locator('.rt-step').count(), counted], [50, 49])
    await tab.getByRole('button', { name: 'Show more (950 left)' }).click()
    await eventually(() => tab.locator('.rt-step .rt-totals').count(), 99)
    assert.equal(counted, 99)
    await picture(page, 'thousand')

    await tab.getByRole('searchbox').fill('no such step')
    await tab.getByText('No checkpoint matches').waitFor()
    await tab.getByRole('searchbox').fill('STEP-3. task')
    await tab.locator('.rt-step', { hasText: 'step-3.' }).click()
    await eventually(() => texts(tab.locator('.rt-code')), ['3', '4'])
    assert.equal(await tab.locator('.rt-step').count(), 1)
  })
})

test('the Checkpoints tab says when checkpoints are turned off, and shows none', needsBrowser, async t => {
  const snapshotDir = tempDir()
  const store = openStore({ root: tempDir({ 'a.txt': 'a' }), snapshotDir })
  await store.capture().finally(() => store.close())
  const site = await startSite(() => 'Ready.', {
    patch: [{ id: 'checkpoint-rewind', config: { snapshotDir, enabled: false } }],
  })
  t.after(site.close)
  const page = await site.visit()
  const tab = await openTab(page)
  await eventually(
    () => texts(tab),
    ['Checkpoints are turned off Enable the checkpoint-rewind row of this profile, then restart the host.'],
  )
  await picture(page, 'turned off')
})
