import { spawnSync } from 'node:child_process'
import { createHost, type Host } from '../../__test__/support/host.ts'
import type { Script } from '../../__test__/support/scripted-model.ts'

/** On Linux, the host's wheel has no sandbox but bubblewrap, and runs no command without one. */
export const hasSandbox =
  process.platform !== 'linux' ||
  spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-pid', '--proc', '/proc', 'true']).status === 0

export async function demoHost(script: Script): Promise<Host> {
  const host = await createHost(script)
  if (!hasSandbox) host.env.DSH_PERMISSION_MODE = 'danger-full-access'
  return host
}
