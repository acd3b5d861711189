// The real DSH host, with our packed tarball installed the way users install it.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { projectRoot, tempDir } from './files.ts'
import { run, type Finished, type RunOptions } from './programs.ts'
import { startScriptedModel, type Script, type ScriptedModel } from './scripted-model.ts'

export const dshBin = join(projectRoot, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
const PATH = [join(projectRoot, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

export interface Host {
  /** Its `$DSH_HOME`, a temporary folder. */
  home: string
  model: ScriptedModel
  /** What a process needs in order to be this host; pass it as `env`. */
  env: NodeJS.ProcessEnv
  /** Runs `dsh ARGS`. */
  dsh(args: string[], options?: RunOptions): Promise<Finished>
  /** Runs one task in `cwd`. `patch` holds the entries of a `--patch` file. */
  headless(task: string, options: RunOptions & { cwd: string; patch?: object[] }): Promise<Finished>
  close(): Promise<void>
}

/** A host of its own for one test, whose only model is `script`. */
export async function createHost(script: Script): Promise<Host> {
  assert.ok('withResolvers' in Promise, `the host cannot run on Node ${process.version}; start this through npm`)
  const home = tempDir()
  cpSync(join(await installation(), 'home'), home, { recursive: true, verbatimSymlinks: true })
  const model = await startScriptedModel(script)
  const env = { PATH, DSH_HOME: home, DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }
  const dsh: Host['dsh'] = (args, options) => run([process.execPath, dshBin, ...args], { ...options, env: { ...env, ...options?.env } })
  const headless: Host['headless'] = (task, options) => dsh(['--profile', 'headless', ...patchArgs(options.patch), task], options)
  return { home, model, env, dsh, headless, close: model.close }
}

export function patchArgs(patch: object[] = []): string[] {
  if (patch.length === 0) return []
  const file = join(tempDir(), 'patch.yml')
  writeFileSync(file, JSON.stringify(patch))
  return ['--patch', file]
}

/** The tarball that `npm pack` makes of the current build. */
export async function packedTarball(): Promise<string> {
  return join(await installation(), 'dsh-retake.tgz')
}

let installed: Promise<string> | undefined
const installation = (): Promise<string> => (installed ??= install())

/** Packs and installs once for each build; test files in other processes reuse the result. */
async function install(): Promise<string> {
  const build = createHash('sha256')
  for (const file of ['target/native.stamp', 'target/dist.stamp', 'package.json', 'cordis.patch.yml']) build.update(readFileSync(join(projectRoot, file)))
  const buildId = build.digest('hex').slice(0, 16)
  const cache = join(projectRoot, 'target', 'installed')
  const ready = join(cache, buildId)
  if (existsSync(ready)) return ready

  mkdirSync(cache, { recursive: true })
  for (const name of readdirSync(cache)) if (!name.startsWith(buildId)) rmSync(join(cache, name), { recursive: true, force: true })
  const staging = mkdtempSync(`${ready}-`)
  const packed = await run(['npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', staging], { cwd: projectRoot })
  assert.equal(packed.code, 0, packed.stderr)
  const tarball = join(staging, 'dsh-retake.tgz')
  renameSync(join(staging, packed.stdout.trim()), tarball)

  const model = await startScriptedModel(() => undefined)
  try {
    const env = { PATH, DSH_HOME: join(staging, 'home'), DEEPSEEK_BASE_URL: model.url }
    for (const profile of ['headless', 'web']) {
      const added = await run([process.execPath, dshBin, 'plugin', '--profile', profile, 'add', tarball], { cwd: tempDir(), env })
      assert.equal(added.code, 0, added.stdout + added.stderr)
    }
  } finally {
    await model.close()
  }
  try {
    renameSync(staging, ready)
  } catch (error) {
    // Another test file got there first.
    if (!existsSync(ready)) throw error
    rmSync(staging, { recursive: true })
  }
  return ready
}
