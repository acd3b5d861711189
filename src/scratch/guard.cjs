// Preloaded into every Node process of a scratch tree. It notes source files read from the original project.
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

/** A debugger that attaches is told of every script that has been compiled. */
function noteLoadedScripts() {
  try {
    const session = new (require('node:inspector').Session)()
    session.connect()
    session.on('Debugger.scriptParsed', ({ params }) => note(params.url))
    session.post('Debugger.enable')
    session.disconnect()
  } catch {
    // Node's permission model refuses the inspector.
  }
}

if (project && notes) {
  // CommonJS, jest, vite and the module loader of Node 20 read through these.
  watch(fs, 'readFileSync')
  watch(fs.promises, 'readFile')
  // Later module loaders read in other ways, and a hook in them crashes Node beside loaders such as ts-node and tsx.
  if (process.features.inspector) process.on('exit', noteLoadedScripts)
}
