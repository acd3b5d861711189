// `npm run smoke [-- PLATFORM…]` installs what `npm run cross` packed and runs the smoke test on it, emulating where it must.
import { spawnSync } from 'node:child_process'
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root, run } from '../steps.mjs'
import { emulators, type Emulator } from './emulators.ts'
import { packageFolder, tarballName } from './packages.ts'
import { chooseTargets } from './targets.ts'

function passes(platform: string, { node: [program, ...args], env }: Emulator): boolean {
  const project = mkdtempSync(join(tmpdir(), 'retake-smoke-'))
  try {
    writeFileSync(join(project, 'package.json'), '{}')
    // Only --force installs a package that is meant for another system.
    const tarballs = [tarballName(), tarballName(platform)].map(name => join(packageFolder, name))
    run('npm', ['install', '--silent', '--offline', '--force', '--prefix', project, ...tarballs])
    // Node under Wine cannot write to a Unix pipe.
    const logFile = join(project, 'smoke.log')
    const log = openSync(logFile, 'w')
    const { status, error } = spawnSync(
      program!,
      [...args, '--test-reporter=spec', join(root, '__test__', 'install', 'smoke.mjs')],
      {
        cwd: project,
        env: { ...process.env, ...env },
        stdio: ['ignore', log, log],
      },
    )
    closeSync(log)
    console.log(error?.message ?? readFileSync(logFile, 'utf8'))
    return status === 0
  } finally {
    rmSync(project, { recursive: true })
  }
}

const named = process.argv.slice(2)
for (const { platform } of chooseTargets(named.length > 0 ? named : Object.keys(emulators))) {
  const emulator = emulators[platform]
  console.log(`## ${platform}\n${emulator ? '' : 'Nothing on Linux can run it.'}`)
  if (!emulator || !passes(platform, emulator())) process.exitCode = 1
}
