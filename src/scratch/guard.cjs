// Preloaded into every Node process of a scratch tree. It notes the source files of the original project that it opens.
'use strict'
const fs = require('node:fs')
const { normalize, sep } = require('node:path')
const { fileURLToPath } = require('node:url')

const { RETAKE_PROJECT: project, RETAKE_OUTSIDE_FILES: notes } = process.env
const { appendFileSync } = fs
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|wasm)$/
const INSTALLED = /[\\/](?:node_modules|site-packages)[\\/]/
const noted = new Set()
const folded = path => (process.platform === 'win32' ? path.toLowerCase() : path)

function note(file) {
  try {
    const path = normalize(String(file).startsWith('file:') ? fileURLToPath(file) : String(file))
    if (!SOURCE.test(path) || !folded(path).startsWith(folded(project + sep)) || noted.has(path)) return
    if (INSTALLED.test(path.slice(project.length))) return
    noted.add(path)
    appendFileSync(notes, `${path}\n`)
  } catch {
    // The program under test must behave as it would without us.
  }
}

function watch(owner, name) {
  owner[name] = new Proxy(owner[name], {
    apply(read, self, args) {
      note(args[0])
      return Reflect.apply(read, self, args)
    },
  })
}

// A hook in the module loader would crash Node beside ts-node and tsx, and asking a debugger takes 35 ms a process.
if (project && notes) {
  // CommonJS, jest, vite and Node's loader of ES modules read through these.
  watch(fs, 'readFileSync')
  watch(fs, 'openSync')
  watch(fs.promises, 'readFile')
  // Node 25 does not, for CommonJS that is imported through a custom loader.
  process.on('exit', () => Object.keys(require.cache).forEach(note))
}
