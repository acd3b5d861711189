// The DSH releases that the tests run, and how each is fetched and made to boot.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { projectRoot } from './files.ts'

export interface Release {
  /** As `dsh --version` prints it. */
  version: string
  profiles: string[]
  /** The command that stands for `dsh`. The first call fetches it. */
  command(profile?: string): string[]
  /** Patch entries without which this build does not boot, or shows a dialog first. */
  patch(profile: string): object[]
  /** The value of `DSH_TOOLS_MODE` under which the model writes programs. */
  codeMode: string
}

/** Outside the checkout, which may lie in the temp folder that bubblewrap hides from commands. */
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'dsh-retake', 'hosts')

/** Test files run side by side, so the folder appears whole or not at all. */
function cached(name: string, fill: (folder: string) => void): string {
  const folder = join(cache, name)
  if (existsSync(folder)) return folder
  mkdirSync(cache, { recursive: true })
  const staging = mkdtempSync(`${folder}-`)
  try {
    fill(staging)
    if (!existsSync(folder)) renameSync(staging, folder)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
  return folder
}

/** The executable inside the makers' wheel. The wheel's `dsh` script only starts it. */
function fromWheel(version: string): string {
  const folder = cached(version, target => {
    console.error(`Fetching DSH ${version} from PyPI`)
    const wheel = `deepseek-harness-runtime-bin==${version}`
    const quiet = ['--quiet', '--disable-pip-version-check']
    execFileSync('python3', ['-m', 'pip', 'install', ...quiet, '--no-deps', '--target', target, wheel], {
      stdio: ['ignore', 2, 2],
      env: { ...process.env, PIP_ROOT_USER_ACTION: 'ignore' },
    })
  })
  const [executable] = globSync(`*/runtime/deepseek-harness-sdk-runtime-*-${process.arch}`, { cwd: folder })
  return join(folder, executable!)
}

const TITLE_ROW_OFF = { id: 'session-title-llm', disabled: true }

/** The wheel's packages as plain files, which run like a host from npm. */
function unpacked(version: string): string {
  const folder = cached(`${version}-unpacked`, target => {
    const row = { id: 'unpack', name: join(import.meta.dirname, 'unpack-row.ts'), config: { target } }
    const patch = join(target, 'patch.yml')
    writeFileSync(patch, JSON.stringify([TITLE_ROW_OFF, { id: 'headless-runner', disabled: true }, { insert: [row] }]))
    const offline = { DSH_TELEMETRY_DISABLED: '1', DEEPSEEK_BASE_URL: 'http://127.0.0.1:9/' }
    const env = { ...offline, PATH: process.env.PATH, DSH_HOME: join(target, 'home') }
    execFileSync(fromWheel(version), ['--profile', 'headless', '--patch', patch, 'unused'], { env })
  })
  return binIn(folder)
}

const binIn = (folder: string): string => join(folder, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')

/** A folder for PATH with this very Node, which an agent's commands can see from inside the sandbox. */
export function sandboxedNodeFolder(): string {
  if (!process.execPath.startsWith('/tmp/')) return dirname(process.execPath)
  return cached(`node-${process.version}`, folder => cpSync(process.execPath, join(folder, 'node')))
}

/** The wheel's `workspace-controller` cannot find one of its own packages. */
const FIND_DIRECTORY_PICKER = `(globalThis.pickerHook ??= process.getBuiltinModule('node:module').registerHooks({
  resolve: (name, from, next) => next(name, name !== '@deepseek-ai/dsh-host-directory-picker' ? from : { ...from,
    parentURL: 'file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/@deepseek-ai/dsh-host-directory-picker-browse/package.json' }),
}), false)`

export const CURRENT: Release = {
  version: '0.2.1-rc.2',
  profiles: ['headless', 'web', 'sdk', 'acp', 'sdk-minimal'],
  command: () => [fromWheel('0.2.1rc2')],
  patch(profile) {
    if (profile !== 'web') return []
    return [
      { id: 'office-to-pdf', disabled: true },
      { id: 'workspace-controller', disabled: { __jsExpr: FIND_DIRECTORY_PICKER } },
      { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } },
    ]
  },
  codeMode: 'ptc',
}

export const PREVIOUS: Release = {
  version: '0.1.5-rc.1',
  profiles: ['headless', 'web', 'sdk', 'acp', 'sdk-minimal'],
  // This wheel serves none of its browser modules.
  command: profile => (profile === 'web' ? [process.execPath, unpacked('0.1.5rc1')] : [fromWheel('0.1.5rc1')]),
  // It also lacks a package that the title row imports.
  patch: profile => (profile === 'sdk-minimal' ? [] : [TITLE_ROW_OFF]),
  codeMode: 'ptc',
}

export const OLDEST: Release = {
  version: '0.1.0-rc.8',
  profiles: ['headless', 'web'],
  command: () => [process.execPath, binIn(projectRoot)],
  patch: () => [],
  codeMode: 'code',
}

export const RELEASES = [CURRENT, PREVIOUS, OLDEST]
