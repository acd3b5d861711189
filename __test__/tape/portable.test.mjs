import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { projectRoot } from '../support/files.ts'
import { call } from '../support/scripted-model.ts'
import { agents, assertPassed, bash, machine, newCassette } from './rig.mjs'

const split = reply => ({ ...reply, chunkSize: 3 })
const last = ({ toolResults }) => toolResults.at(-1)

test('a run with real test runners replays in another folder, home and day, from a CRLF checkout', async t => {
  const check = from => `${from}\ntest('adds', () => { if (add(2, 3) !== 5) throw new Error('wrong sum') })\ntest('is a function', () => {})\n`
  const files = {
    'package.json': '{}',
    'add.cjs': 'exports.add = (a, b) => a - b\n',
    'node.test.cjs': check("const { test } = require('node:test'), { add } = require('./add.cjs')"),
    'vite.spec.mjs': check("import { add } from './add.cjs'"),
    'jest.spec.js': check("const { add } = require('./add.cjs')"),
  }
  const runners = bash('node --test node.test.cjs; node --test --test-reporter=tap node.test.cjs; vitest run --globals vite; jest jest.spec')
  const script = agents({
    'Fix it.': [
      bash('ls -la; date; date -Iseconds; node -p "new Date().toISOString()"; echo $HOME $DSH_HOME; mktemp -d; node -p "crypto.randomUUID()"'),
      request => {
        const [scratch, id] = last(request).trim().split('\n').slice(-2)
        return split(bash(`echo ${id} > ${scratch}/id && cat ${scratch}/id && echo ${here.home} ${id.slice(0, 8)} > ${here.cwd}/aimed.txt`))
      },
      runners,
      () => split(call('read', { file_path: join(here.cwd, 'add.cjs') })),
      () => split(call('edit', { file_path: join(here.cwd, 'add.cjs'), old_string: 'a - b', new_string: 'a + b /* ⟦workspace⟧ 🙂 */' })),
      runners,
      call('glob', { pattern: '*.*js' }),
      call('grep', { pattern: 'add', include: '*js' }),
      bash('for i in $(seq 3000); do echo "$PWD/$i"; done'),
      () => split({ reasoning: 'Done.', text: `Fixed ${here.cwd}/add.cjs.` }),
    ],
  })
  const here = await machine(t, { script, files })
  const file = newCassette()
  assertPassed(await here.record(file, 'Fix it.', { flags: ['--request-storage', 'full'] }), `Fixed ${here.cwd}/add.cjs.`)
  const results = here.host.model.requests.at(-1).toolResults
  assert.equal(results[2].match(/fail 1|1 failed \| 1 passed|1 failed, 1 passed/g).length, 4, results[2])
  assert.match(results.at(-1), /Full formatted result stored at/)

  const text = readFileSync(file, 'utf8')
  for (const path of [here.cwd, here.home, here.temp, here.host.home]) assert.ok(!text.includes(path), path)
  writeFileSync(file, `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`)

  const there = await machine(t, { files: Object.fromEntries(Object.entries(files).toReversed()), folder: 'a rather longer 项目' })
  const env = { NODE_OPTIONS: `--import=${join(projectRoot, '__test__', 'tape', 'next-year.mjs')}`, TZ: 'Asia/Tokyo', CI: 'true' }
  assertPassed(await there.replay(file, 'Fix it.', { flags: ['--show-diff'], env }), `Fixed ${there.cwd}/add.cjs.`)
  assert.equal(there.read('add.cjs'), here.read('add.cjs'))
  assert.match(there.read('aimed.txt'), new RegExp(`^${there.home} [0-9a-f]{8}\n$`))
  assert.notEqual(there.read('aimed.txt').slice(-9), here.read('aimed.txt').slice(-9))
})

test('pruning and compaction replay, with a user-defined id carried through the summary', async t => {
  const noisy = bash('for i in $(seq 400); do echo "$PWD line $i of the log"; done; echo "worker $$ is up"')
  const overflow = { status: 400, error: "This model's maximum context length is 1000 tokens" }
  let ticket
  const steps = [
    bash('echo "ticket T$RANDOM$RANDOM" | tee ticket.txt'),
    request => ((ticket = /T\d+/.exec(last(request))[0]), noisy),
    noisy,
    overflow,
    () => bash(`grep -c ${ticket} ticket.txt > found.txt`),
    'compacted',
  ]
  const script = request => (request.userTexts.at(-1).includes('compaction engine') ? `We are in ${here.cwd}, on ${ticket}.` : next(steps.shift(), request))
  const next = (reply, request) => (typeof reply === 'function' ? reply(request) : reply)
  const here = await machine(t, { script })
  const file = newCassette()
  const flags = ['--request-storage', 'full', '--id', 'ticket (T\\d+)', '--ignore', '^worker (\\d+) is up']
  assertPassed(await here.record(file, 'Work.', { flags }), 'compacted')
  const sent = JSON.stringify(here.host.model.requests.map(request => request.body))
  assert.match(sent, /middle pruned/)
  assert.match(sent, /automatically generated checkpoint/)

  const there = await machine(t, { folder: 'elsewhere-entirely' })
  assertPassed(await there.replay(file, 'Work.', { flags: ['--show-diff'] }), 'compacted')
  assert.notEqual(there.read('ticket.txt'), here.read('ticket.txt'))
  assert.equal(there.read('found.txt'), '1\n')
})
