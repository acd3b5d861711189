// The real DSH host, with our packed tarball installed the way users install it.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { delimiter, join } from 'node:path'
import { projectRoot, tempDir, visibleTempDir } from './files.ts'
import { run, type Finished, type RunOptions } from './programs.ts'
import { CURRENT, sandboxedNodeFolder, type Release } from './releases.ts'
import { startScriptedModel, type Script, type ScriptedModel } from './scripted-model.ts'

const PATH = [sandboxedNodeFolder(), join(projectRoot, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

export interface Host {
  release: Release
  /** Its `$DSH_HOME`, a temporary folder. */
  home: string
  model: ScriptedModel
  /** What a process needs in order to be this host; pass it as `env`. */
  env: NodeJS.ProcessEnv
  /** The command that boots `profile`, with the bundle installed. `patch` holds the entries of a `--patch` file. */
  boot(profile: string, patch?: object[]): Promise<string[]>
  /** Sets the patch that every profile of this home reads. */
  patchHome(patch: object[]): void
  /** Runs `dsh ARGS`. */
  dsh(args: string[], options?: RunOptions): Promise<Finished>
  /** Runs one task in `cwd`. */
  headless(task: string, options: RunOptions & { cwd: string; patch?: object[] }): Promise<Finished>
  close(): Promise<void>
}

/** A host of its own for one test, whose only model is `script`. */
export async function createHost(script: Script, release: Release = CURRENT): Promise<Host> {
  assert.ok('withResolvers' in Promise, `the host cannot run on Node ${process.version}; start this through npm`)
  const home = visibleTempDir()
  const model = await startScriptedModel(script)
  const env = { PATH, DSH_HOME: home, DEEPSEEK_API_KEY: 'dummy', ...modelEnv(model) }
  const runAsHost = (argv: string[], options?: RunOptions): Promise<Finished> =>
    run(argv, { ...options, env: { ...env, ...options?.env } })

  async function boot(profile: string, patch?: object[]): Promise<string[]> {
    const template = await installedProfile(release, profile)
    const folder = join(home, 'profiles', profile)
    if (!existsSync(folder)) cpSync(template, folder, { recursive: true, verbatimSymlinks: true })
    return [...release.command(profile), '--profile', profile, ...patchArgs(patch)]
  }

  return {
    release,
    home,
    model,
    env,
    boot,
    patchHome: patch => writeFileSync(join(home, 'cordis.patch.yml'), JSON.stringify(patch)),
    dsh: (args, options) => runAsHost([...release.command(), ...args], options),
    headless: async (task, options) => runAsHost([...(await boot('headless', options.patch)), task], options),
    close: model.close,
  }
}

function modelEnv({ url }: ScriptedModel): NodeJS.ProcessEnv {
  return { DEEPSEEK_BASE_URL: url, DEEPSEEK_SEARCH_BASE_URL: url, DSH_TELEMETRY_OTLP_URL: url }
}

export function patchArgs(patch: object[] = []): string[] {
  if (patch.length === 0) return []
  const file = join(tempDir(), 'patch.yml')
  writeFileSync(file, JSON.stringify(patch))
  return ['--patch', file]
}

/** The tarball that `npm pack` makes of the current build. */
export async function packedTarball(): Promise<string> {
  const folder = await oncePerBuild('tarball', async staging => {
    const packed = await run(['npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', staging], {
      cwd: projectRoot,
    })
    assert.equal(packed.code, 0, packed.stderr)
    renameSync(join(staging, readdirSync(staging)[0]!), join(staging, 'dsh-retake.tgz'))
  })
  return join(folder, 'dsh-retake.tgz')
}

async function installedProfile(release: Release, profile: string): Promise<string> {
  const tarball = await packedTarball()
  const home = await oncePerBuild(`${release.version}-${profile}`, async staging => {
    const model = await startScriptedModel(() => undefined)
    const env = {
      PATH,
      DSH_HOME: staging,
      ...modelEnv(model),
      pnpm_config_offline: 'true',
      pnpm_config_update_notifier: 'false',
    }
    const argv = [...release.command(profile), 'plugin', '--profile', profile, 'add', tarball]
    const added = await run(argv, { cwd: tempDir(), env }).finally(model.close)
    assert.equal(added.code, 0, added.stdout + added.stderr)
    const telemetryOff = profile === 'sdk-minimal' ? [] : [{ id: 'session-telemetry-otel', disabled: true }]
    writeFileSync(
      join(staging, 'profiles', profile, 'cordis.patch.yml'),
      JSON.stringify([...telemetryOff, ...release.patch(profile)]),
    )
  })
  return join(home, 'profiles', profile)
}

/** A folder that `fill` makes once for each build; test files in other processes reuse it. */
async function oncePerBuild(name: string, fill: (staging: string) => Promise<void>): Promise<string> {
  const build = createHash('sha256')
  const inputs = [
    'target/native.stamp',
    'target/dist.stamp',
    'package.json',
    'cordis.patch.yml',
    '__test__/support/releases.ts',
  ]
  for (const file of inputs) build.update(readFileSync(join(projectRoot, file)))
  const buildId = build.digest('hex').slice(0, 16)
  const cache = join(projectRoot, 'target', 'installed')
  const ready = join(cache, `${buildId}-${name}`)
  if (existsSync(ready)) return ready

  mkdirSync(cache, { recursive: true })
  for (const stale of readdirSync(cache))
    if (!stale.startsWith(buildId)) rmSync(join(cache, stale), { recursive: true, force: true })
  const staging = mkdtempSync(`${ready}-`)
  await fill(staging)
  try {
    renameSync(staging, ready)
  } catch (error) {
    // Another test file got there first.
    if (!existsSync(ready)) throw error
    rmSync(staging, { recursive: true })
  }
  return ready
}
