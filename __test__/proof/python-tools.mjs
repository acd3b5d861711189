// pytest and the build backends, installed once under target/ and lent to each test's virtual environment.
import assert from 'node:assert/strict'
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectRoot } from '../support/files.ts'
import { run } from '../support/programs.ts'

const PACKAGES = [
  'pytest==9.2.0',
  'pytest-rerunfailures==16.7',
  'setuptools==84.2.1',
  'hatchling==1.33.0',
  'editables==0.6',
]
const tools = join(projectRoot, 'target', `python-${PACKAGES.join('-').replaceAll('=', '')}`)

async function succeed(argv, cwd) {
  const { code, stdout, stderr } = await run(argv, { cwd })
  assert.equal(code, 0, stdout + stderr)
}

export async function installTools() {
  if (existsSync(tools)) return
  const staging = mkdtempSync(`${tools}-`)
  await succeed(['python3', '-m', 'pip', 'install', '--quiet', '--target', staging, ...PACKAGES])
  if (existsSync(tools)) rmSync(staging, { recursive: true })
  else renameSync(staging, tools)
}

/** Makes a virtual environment with pytest in `folder`. */
export async function createEnvironment(folder) {
  await succeed(['python3', '-m', 'venv', '--without-pip', folder])
  writeFileSync(join(folder, 'lib', readdirSync(join(folder, 'lib'))[0], 'site-packages', 'tools.pth'), `${tools}\n`)
  const launcher = `#!${folder}/bin/python\nimport sys, pytest\nsys.exit(pytest.console_main())\n`
  writeFileSync(join(folder, 'bin', 'pytest'), launcher, { mode: 0o755 })
}

export const installEditable = (folder, cwd, flags) =>
  succeed(
    [
      'python3',
      '-m',
      'pip',
      '--python',
      join(folder, 'bin', 'python'),
      'install',
      '--quiet',
      '--no-index',
      '--no-build-isolation',
      ...flags,
      '-e',
      '.',
    ],
    cwd,
  )
