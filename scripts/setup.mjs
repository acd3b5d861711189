// Installs and builds whatever is missing or stale. `npm start`, `npm test` and `npm run bench` run it first.
import { run, whenStale } from './steps.mjs'

/** @param {string[]} args */
function npm(...args) {
  const cli = process.env.npm_execpath
  if (cli) run(process.execPath, [cli, ...args])
  else run('npm', args)
}

await whenStale({ stamp: 'node_modules/.installed', inputs: ['package-lock.json'], outputs: ['node_modules/node/bin'] }, () => {
  npm('install', '--no-save', '--include=dev', '--ignore-scripts')
  // The host needs a newer Node than we ask of contributors. This is the only install script that runs.
  npm('rebuild', 'node', '--ignore-scripts=false')
})
await import('./build.mjs')
