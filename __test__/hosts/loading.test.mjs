// A row that is off, and one that cannot load.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { projectRoot, tempDir } from '../support/files.ts'
import { createHost } from '../support/host.ts'
import { retake, run } from '../support/programs.ts'
import { CURRENT } from '../support/releases.ts'
import { assertFailed, newCassette } from '../replay/rig.mjs'

async function installed(t) {
  const host = await createHost(() => 'done')
  t.after(host.close)
  await host.boot('headless')
  const cwd = tempDir({ 'a.txt': 'a', '.gitignore': 'data/\n', 'data/app.db': '' })
  const doctor = (args = [], env = {}) =>
    retake(['doctor', ...args], { cwd, env: { ...host.env, RETAKE_DSH: CURRENT.command()[0], ...env } })
  return { host, cwd, doctor, bundle: join(host.home, 'profiles', 'headless', 'node_modules', 'dsh-retake') }
}

function assertFinds({ code, stdout }, ...patterns) {
  assert.equal(code, 2, stdout)
  for (const pattern of patterns) assert.match(stdout, pattern)
}

test("a row that is off imports none of the host's packages but the schema library that declares its config", async () => {
  const script = `
    const imported = new Set()
    const resolve = (name, from, next) => (from.parentURL?.includes('node_modules/@') || imported.add(name), next(name, from))
    process.getBuiltinModule('node:module').registerHooks({ resolve })
    await (await import('dsh-retake/tape')).apply({}, {})
    await (await import('dsh-retake/cassette')).apply({}, { mode: 'off' })
    await (await import('dsh-retake/rewind')).apply({}, { enabled: false })
    await Promise.all([import('dsh-retake'), import('dsh-retake/watchdog')])
    console.log([...imported].filter(name => name.startsWith('@')).join())`
  const { stdout, stderr } = await run([process.execPath, '--input-type=module', '-e', script], { cwd: projectRoot })
  assert.equal(stdout, '@deepseek-ai/schemastery\n', stderr)
})

test('with its binary gone, the bundle stops the agent instead of leaving it unprotected', async t => {
  const { host, cwd, doctor, bundle } = await installed(t)
  rmSync(
    join(
      bundle,
      readdirSync(bundle).find(name => name.endsWith('.node')),
    ),
  )
  assertFailed(await host.headless('Work.', { cwd }), 1, /ROW_FAILED: .*the row checkpoint-rewind did not load/)
  assert.deepEqual(host.model.requests, [])
  assertFinds(await doctor(), /FAIL {2}the row checkpoint-rewind does not load/)
})

test('a cassette row with a bad value fails the run', async t => {
  const { host, cwd } = await installed(t)
  for (const config of [{ mode: 'replai' }, { mode: 'record', provider: 'spawn' }]) {
    const patch = [{ id: 'subagent-cassette', config: { file: newCassette(), ...config } }]
    assertFailed(
      await host.headless('Work.', { cwd, patch }),
      1,
      /ROW_FAILED: .*the row subagent-cassette did not load/,
    )
  }
  assert.deepEqual(host.model.requests, [])
})

test('the doctor names what is left out, gives JSON, and changes no store, cassette or setting', async t => {
  const { host, doctor } = await installed(t)
  await host.boot('web')
  const settings = join(host.home, 'settings.yaml')
  writeFileSync(settings, 'checkpoint-rewind: { listLimit: 3 }\n')
  const cassettes = tempDir({ 'kept.jsonl': 'kept' })
  host.patchHome([
    { id: 'subagent-cassette', config: { mode: 'record', writeMode: 'truncate', file: join(cassettes, 'kept.jsonl') } },
    { id: 'tape', config: { mode: 'record', file: join(cassettes, 'run.jsonl') } },
  ])
  const { code, stdout } = await doctor(['--json'])
  host.patchHome([])
  assert.deepEqual(
    [readdirSync(cassettes), readFileSync(join(cassettes, 'kept.jsonl'), 'utf8')],
    [['kept.jsonl'], 'kept'],
  )
  assert.equal(code, 0, stdout)
  const { ok, checks } = JSON.parse(stdout)
  const topics = profile => checks.filter(check => check.profile === profile).map(({ topic }) => topic)
  assert.deepEqual(
    [ok, topics('web'), topics(undefined)],
    [true, ['host', 'bundle', 'rows', 'sandbox'], ['git', 'store', 'folder', 'folder']],
  )
  assert.deepEqual(checks.at(-1).items, ['data (ignored)'])
  assert.ok(!readdirSync(host.home).includes('dsh-checkpoint-rewind'))

  // The host itself moves them into the profile when it next boots.
  assert.equal(readFileSync(settings, 'utf8'), 'checkpoint-rewind: { listLimit: 3 }\n')
  await host.headless('Work.', { cwd: tempDir() })
  assert.match(readFileSync(join(host.home, 'profiles', 'headless', 'cordis.patch.yml'), 'utf8'), /listLimit: 3/)
})

test('the doctor finds each way of being unprotected, and says what to do', async t => {
  const { host, doctor, bundle } = await installed(t)
  assertFinds(await doctor(['--dsh', 'no-such-dsh']), /there is no program no-such-dsh\n +Install DSH/)
  assertFinds(await doctor([], { DSH_HOME: tempDir() }), /has no profile in .*\n +Set DSH_HOME/)
  assertFinds(await doctor(['--profile', 'acp']), /no such profile.*\n +Check the spelling.* plugin --profile acp add/)
  const bareHome = tempDir({ 'profiles/acp/package.json': '{}' })
  assertFinds(await doctor([], { DSH_HOME: bareHome }), /not among its bundles.*\n +Run: .* plugin --profile acp add/)
  assertFinds(
    await doctor([], { PATH: tempDir() }),
    /no working sandbox.*\n +On Linux, install bubblewrap/,
    /git does not run.*\n +Install git/,
  )

  const withConfig = config => (host.patchHome([{ id: 'checkpoint-rewind', config }]), doctor())
  assertFinds(
    await withConfig({ enabled: false }),
    /checkpoints are turned off\n +Take "enabled: false"/,
    /is not protected/,
  )
  assertFinds(await withConfig({ maxFiles: 1 }), /cannot be protected: LIMIT_EXCEEDED/)
  assertFinds(await withConfig({ snapshotDir: '/dev/null/store' }), /the store cannot be used/, /is not protected/)
  host.patchHome([
    {
      id: 'checkpoint-rewind',
      maxFiles: 5,
      config: { mutationTools: ['Bash'], autoCheckpoint: { enabled: false, interval: 1 } },
    },
    { id: 'checkpoint-rewnd', config: {} },
  ])
  assertFinds(
    await doctor(),
    /no config key autoCheckpoint.interval;/,
    /no checkpoint before a shell command/,
    /ignores maxFiles/,
    /row checkpoint-rewnd, which does not/,
  )

  host.patchHome([])
  const manifest = JSON.parse(readFileSync(join(bundle, 'package.json'), 'utf8'))
  writeFileSync(join(bundle, 'package.json'), JSON.stringify({ ...manifest, engines: { dsh: '<0.2.0' } }))
  assertFinds(await doctor(), /the host skips dsh-retake .*\n +Install a release/)
})
