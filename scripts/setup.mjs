// Installs and builds whatever is missing or stale. `npm start`, `npm test` and `npm run bench` run it first.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { root, run, whenStale } from './steps.mjs'

/** @param {string[]} args */
function npm(...args) {
  const cli = process.env.npm_execpath
  if (cli) run(process.execPath, [cli, ...args])
  else run('npm', args)
}

const projectNode = 'node_modules/.bin/node'

await whenStale({ stamp: 'node_modules/.installed', inputs: ['package-lock.json'], outputs: [projectNode] }, () => {
  npm('install', '--no-save', '--include=dev', '--ignore-scripts')
  // The host needs a newer Node than we ask of contributors. This is the only install script that runs.
  // "allowScripts" in package.json permits it by name alone: npm matches no version in a lockfile without addresses.
  npm('rebuild', 'node', '--ignore-scripts=false')
  // npm reports success even when it has blocked the script.
  if (existsSync(join(root, projectNode))) return
  console.error(
    `set-up failed: ${projectNode} is missing. The install script of the package "node" fetches it; check that "allowScripts" in package.json permits that, then run "npm run build"`,
  )
  process.exit(1)
})
await import('./build.mjs')
