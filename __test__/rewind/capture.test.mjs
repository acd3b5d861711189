import assert from 'node:assert/strict'
import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { after, beforeEach, test } from 'node:test'
import { approve } from '../support/driver.ts'
import { tempDir } from '../support/files.ts'
import { tempRepo } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'
import { bash, childOf, idOf, rowsOf, startRig, write } from './rig.mjs'

const rig = await startRig()
after(rig.close)
beforeEach(() => rig.configure({}))

const NO_AUTO = { autoCheckpoint: { enabled: false } }
const triggersOf = async session => (await session.records()).map(({ kind, triggerTool }) => `${kind} ${triggerTool}`)
const problemsIn = async session =>
  (await session.history())
    .filter(({ type, data }) => type === 'command/done' && data.commandId.startsWith('retake-'))
    .map(({ data }) => data.text)

test('the first capture starts when the session opens, and one state is one record', async () => {
  const session = await rig.open({ 'a.txt': 'one' })
  const [opening, ...others] = await session.rows()
  assert.match(opening, /^#[0-9a-f]{8} \d\d-\d\d \d\d:\d\d$/)
  assert.deepEqual(others, [])
  await session.turn('Look, then write', call('read', { file_path: 'a.txt' }), write('b.txt', 'b'))
  const rows = await session.rows()
  assert.deepEqual(await triggersOf(session), ['mutation write', 'auto auto'])
  assert.match(rows[0], new RegExp(`^#${idOf(opening)} .* · write b\\.txt · \\+b\\.txt$`))
})

test('a tool that is not known to be read-only counts as a mutation, once a step', async () => {
  await rig.configure(NO_AUTO)
  await rig.driver.evaluate(ctx => {
    const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
    const execute = async ({ path }) => (process.getBuiltinModule('fs').writeFileSync(path, 'changed'), 'ok')
    ctx.get('tools').register({
      name: 'mcp__disk__put',
      description: 'Writes',
      parameters: { type: 'object', properties: {} },
      output,
      execute,
    })
  })
  const session = await rig.open({ a: '1', b: '1' })
  await session.turn('Read', call('read', { file_path: 'a' }))
  assert.match((await session.ok('/rewind')).text, /^rewind: no checkpoints yet\n/)
  await session.turn('Write', {
    toolCalls: ['a', 'b'].map(name => ({ name: 'mcp__disk__put', args: { path: join(session.cwd, name) } })),
  })
  assert.deepEqual([await triggersOf(session), session.read('b')], [['mutation mcp__disk__put'], 'changed'])
  await session.ok('/rewind workspace latest', approve)
  assert.deepEqual(['a', 'b'].map(session.read), ['1', '1'])
})

test('a configured mutationTools is obeyed, and file writes are still caught', async () => {
  await rig.configure({ ...NO_AUTO, mutationTools: ['grep'] })
  const session = await rig.open({ a: '1' })
  await session.turn('Shell', bash('echo 2 > a'))
  assert.deepEqual(await session.rows(), [])
  await session.turn(
    'Files',
    write('b', '1'),
    call('edit', { file_path: 'b', old_string: '1', new_string: '2' }),
    call('grep', { pattern: '2' }),
  )
  assert.deepEqual(await triggersOf(session), ['mutation fs/write-intent', 'mutation fs/edit-intent', 'mutation grep'])
  assert.deepEqual(
    (await session.rows()).map(row => row.split(' · ')[1].split(' ')[0]),
    ['write', 'edit', 'grep'],
  )
})

test('an interval spaces the automatic checkpoints', async () => {
  await rig.configure({ autoCheckpoint: { intervalMinutes: 60 }, mutationTools: [] })
  const session = await rig.open({ a: '1' })
  await session.turn('Edit twice', bash('echo 2 > a'), bash('echo 3 > a'))
  assert.deepEqual(await triggersOf(session), ['auto auto'])
})

test('what the user changes while the model thinks, and an excluded file that a write names, are in the checkpoint', async () => {
  const real = tempDir({ a: 'old', 'build/config.js': 'by hand' })
  const link = join(tempDir(), 'project')
  symlinkSync(real, link)
  const session = rig.attach(await rig.driver.openSession(link), link)
  await session.turn('Build', call('read', { file_path: 'build/config.js' }), () => {
    session.edit({ a: 'typed' })
    return { toolCalls: [...bash('echo agent > a').toolCalls, ...write('build/config.js', 'agent').toolCalls] }
  })
  assert.equal(session.read('build/config.js'), 'agent')
  await session.ok(`/rewind workspace ${idOf((await session.rows()).find(row => row.includes(' · bash')))}`, approve)
  assert.deepEqual(['a', 'build/config.js'].map(session.read), ['typed', 'by hand'])
})

test("a subagent's work is rewound from the parent, step by step", async () => {
  const session = await rig.open({ a: '0' })
  const delegate = call('subagent', { description: 'Count up', prompt: 'Count', run_in_background: false })
  // The parent goes on while the child works, and is woken when that has ended.
  const counting = [bash('printf 1 > a'), bash('printf 2 > a'), 'counted']
  const reply = ({ userTexts }) => (userTexts.includes('Count') ? counting.shift() : 'done')
  await session.turn('Delegate it', delegate, reply, reply, reply, reply)
  const second = (await session.rows()).find(row => row.includes('printf 2'))
  const { turn, prompt } = (await session.records()).find(({ id }) => id.startsWith(idOf(second)))
  assert.deepEqual([turn, prompt], [1, 'Delegate it'])
  await session.ok(`/rewind workspace ${idOf(second)}`, approve)
  assert.equal(session.read('a'), '1')
  const { questions } = await session.ok(`/rewind workspace ${idOf((await session.rows())[0])}`, approve)
  assert.equal(session.read('a'), '0')
  assert.doesNotMatch(questions[0].detail, /outside/)
})

test('a failed capture is shown once a turn, blocks no tool, and ends with its cause', async () => {
  await rig.configure({ maxFiles: 2 })
  const session = await rig.open({ a: '1', b: '1', c: '1' })
  await session.turn('Edit', bash('echo 2 > a'), bash('echo 3 > a'), call('checkpoint'))
  assert.equal(session.read('a'), '3\n')
  assert.match(rig.host.model.requests.at(-1).toolResults.at(-1), /^checkpoint: capture failed.*LIMIT_EXCEEDED/)
  const problems = await problemsIn(session)
  assert.equal(problems.length, 1)
  assert.match(problems[0], /capture failed.*LIMIT_EXCEEDED/)
  assert.match((await session.ok('/rewind')).text, /no checkpoints yet\nwarning: the last capture failed/)
  await session.fails('/checkpoint', /LIMIT_EXCEEDED/)
  await session.turn('Edit on', bash('echo 2 > b'), bash('echo 3 > b'))
  assert.deepEqual(await problemsIn(session), [problems[0], problems[0]])

  await rig.configure({ maxFileBytes: 10 })
  await session.turn('Again', bash('echo longer than ten bytes > c'), bash('echo 5 > a'))
  assert.deepEqual((await problemsIn(session)).slice(2), [
    'checkpoint: 1 path(s) were skipped and cannot be rewound:\n  c (too-large)',
  ])
  assert.doesNotMatch((await session.ok('/rewind')).text, /warning/)
})

test('automatic checkpoints resume after a failure, though no tool is listed to try again', async () => {
  await rig.configure({ mutationTools: [], maxFiles: 1 })
  const session = await rig.open({ a: '1', b: '1' })
  assert.deepEqual(await session.rows(), [])
  await rig.configure({ mutationTools: [] })
  await session.turn('Edit', bash('printf 2 > a'))
  await session.ok('/rewind workspace step 1', approve)
  assert.equal(session.read('a'), '1')
})

test('a call that is cancelled during its capture leaves the next call of the step a checkpoint', async t => {
  await rig.configure(NO_AUTO)
  await rig.driver.evaluate(ctx => {
    const cancelFirst = async (exec, next) => {
      const { signal } = exec
      if (exec.arguments.command === 'true') exec.signal = AbortSignal.abort()
      return next().finally(() => (exec.signal = signal))
    }
    globalThis.stopCancelling = ctx.on('tools/execute', cancelFirst, { prepend: true })
  })
  t.after(() => rig.driver.evaluate(() => void globalThis.stopCancelling()))
  const session = await rig.open({ a: '1' })
  await session.turn('Edit', { toolCalls: [...bash('true').toolCalls, ...bash('printf 2 > a').toolCalls] })
  assert.equal(session.read('a'), '2')
  await session.ok('/rewind workspace latest', approve)
  assert.equal(session.read('a'), '1')
})

test('provider git works in a repository, and fails loudly outside one', async () => {
  await rig.configure({ ...NO_AUTO, provider: 'git' })
  await (await rig.open({ a: '1' })).fails('/checkpoint', /capture failed.*git/i)
  const repo = tempRepo({ '公共.cpp': 'one' })
  const session = rig.attach(await rig.driver.openSession(repo), repo)
  await session.turn('Edit', bash('echo two > 公共.cpp'))
  const [{ kind, provider }] = await session.records()
  assert.deepEqual([kind, provider], ['mutation', 'git'])
  await session.ok('/rewind workspace latest', approve)
  assert.equal(session.read('公共.cpp'), 'one')
})

test('a manual checkpoint keeps its note though nothing changed, from the command and from the tool', async () => {
  const session = await rig.open({ a: '1' })
  assert.match((await session.ok('/checkpoint')).text, /^checkpoint: workspace unchanged .*#[0-9a-f-]{36}\n/)
  assert.match(
    (await session.ok(`/checkpoint ${'长'.repeat(600)}`)).text,
    /^checkpoint: captured #[0-9a-f-]{36}\nkind: manual.*\nnote: 长{500}\n/s,
  )
  assert.match((await session.ok('/checkpoint')).text, /^checkpoint: workspace unchanged/)
  assert.equal((await session.rows()).length, 1)
  await session.turn('Mark it', call('checkpoint', { note: 'from the model' }))
  assert.match(rig.host.model.requests.at(-1).toolResults[0], /^checkpoint: captured #.*note: from the model/s)
  const listed = await session.ok('/checkpoint list')
  assert.match(listed.text, /^checkpoint: /)
  assert.equal(rowsOf(listed).filter(row => / · note: (长|from the model)/.test(row)).length, 2)
})

test('the tool and the prompt section follow the settings', async () => {
  const offered = async () => {
    await (await rig.open()).turn('Hello')
    const { toolNames, system } = rig.host.model.requests.at(-1)
    return [toolNames.includes('checkpoint'), system.includes('/rewind')]
  }
  assert.deepEqual(await offered(), [true, true])
  await rig.configure({ checkpointTool: false })
  assert.deepEqual(await offered(), [false, true])
  await rig.configure({ promptSection: false })
  assert.deepEqual(await offered(), [true, false])
})

test('secrets in a prompt or a call are not stored', async () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  const snapshotDir = tempDir()
  await rig.configure({ snapshotDir })
  const session = await rig.open({ a: '1' })
  await session.turn(`Deploy with ${token}`, bash(`: ${token}; echo 2 > a`))
  assert.match((await session.ok('/rewind')).text, /turn 1: Deploy with \[REDACTED\]\n.* · bash : \[REDACTED\]/)
  const stored = readdirSync(snapshotDir, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  assert.ok(stored.length > 0)
  for (const { parentPath, name } of stored) assert.ok(!readFileSync(join(parentPath, name)).includes(token), name)
})

test('list, diff and ids reach only this session, and the end of a turn prunes', async () => {
  const session = await rig.open({ same: '1', edited: 'before\n' })
  const first = await session.checkpoint('start')
  session.edit({ edited: 'after\n', added: 'new\n' })
  await rig.configure({ listLimit: 1 })
  const second = await session.checkpoint('end')
  const listed = await session.ok('/rewind list')
  assert.deepEqual(rowsOf(listed).map(idOf), [second])
  assert.match(listed.text, /and 1 older/)
  const { text } = await session.ok(`/checkpoint diff ${first} ${second}`)
  assert.match(
    text,
    /2 changed \(1 added, 0 removed\):\n {2}added \(added, \+1 -0\)\n {2}edited \(changed, \+1 -1\)\n.*listLimit: 10 → 1\nsession: cursor/s,
  )

  const other = rig.attach(await rig.driver.openSession(session.cwd), session.cwd)
  const short = first.slice(0, 7)
  for (const line of [first, `session ${first}`, `config ${first}`, `diff ${short} ${second}`, '../../etc'])
    await other.fails(`/rewind ${line}`, /unknown checkpoint/, approve)
  await session.fails('/rewind step', /^rewind: usage: /)

  // Seventeen ids cannot all begin with a different digit.
  await rig.configure({ listLimit: 100 })
  for (let count = 0; count < 15; count++) await (session.edit({ edited: String(count) }), session.ok('/checkpoint'))
  const ids = (await session.rows()).map(idOf)
  const twin = ids.find((id, index) => ids.findIndex(earlier => earlier[0] === id[0]) < index)
  await session.fails(`/rewind ${twin[0]}`, new RegExp(`AMBIGUOUS_ID.*${twin}`), approve)

  await rig.configure({ ...NO_AUTO, listLimit: 100, maxSnapshots: 3, pruneOnTurnEnd: false })
  await session.turn('Hello')
  assert.equal((await session.rows()).length, 17)
  await rig.configure({ ...NO_AUTO, maxSnapshots: 3 })
  await session.turn('Hello')
  assert.deepEqual((await session.rows()).map(idOf), [first, second, ...ids.slice(-3)])
})

test('clear asks, then drops this session; --all drops every workspace', async () => {
  await rig.configure({ snapshotDir: tempDir() })
  const [one, two] = [await rig.open({ a: '1' }), await rig.open({ a: '2' })]
  const sibling = rig.attach(await rig.driver.openSession(one.cwd), one.cwd)
  const counts = async () =>
    (await Promise.all([one, sibling, two].map(session => session.rows()))).map(rows => rows.length)
  await one.fails('/rewind clear', /cancelled/)
  assert.deepEqual(await counts(), [1, 1, 1])
  const { text, questions } = await one.ok('/rewind clear', approve)
  assert.deepEqual(
    [text, questions[0].options[0].label, await counts()],
    ['rewind: cleared 1 checkpoint(s)', 'Delete', [0, 1, 1]],
  )
  assert.deepEqual(
    [(await one.ok('/rewind clear --all', approve)).text, await counts()],
    ['rewind: cleared 2 checkpoint(s)', [0, 0, 0]],
  )
  assert.deepEqual([one.read('a'), two.read('a')], ['1', '2'])
})

test('an excluded file that a later step writes comes back from every earlier checkpoint', async () => {
  const session = await rig.open({ a: '1', 'build/config.js': 'by hand' })
  await session.turn(
    'Edit',
    bash('printf 2 > a'),
    call('read', { file_path: 'build/config.js' }),
    write('build/config.js', 'agent'),
  )
  assert.equal(session.read('build/config.js'), 'agent')
  await session.ok('/rewind workspace step 1', approve)
  assert.deepEqual(['a', 'build/config.js'].map(session.read), ['1', 'by hand'])
})

test('a manual checkpoint keeps its place in the conversation, though later turns change no file', async () => {
  const session = await rig.open({ a: '1' })
  await session.turn('First')
  const id = idOf((await session.ok('/checkpoint')).text)
  for (const prompt of ['Second', 'Third']) await session.turn(prompt)
  const history = await rig.driver.history(childOf(await session.ok(`/rewind ${id}`, approve)))
  assert.equal(history.filter(({ type }) => type === 'turn/end').length, 1)
})

test('a guard is kept in our store under provider git, also where git cannot capture', async () => {
  const session = await rig.open({ a: '1' })
  const id = await session.checkpoint()
  await rig.configure({ provider: 'git', preRewindCheckpoint: 'require' })
  await session.ok(`/rewind session ${id}`, approve)
  const { kind, provider } = (await session.records()).at(-1)
  assert.deepEqual([kind, provider], ['guard', 'copy'])
})
