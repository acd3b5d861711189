// Preloaded into every Node process of a proof. It gives each `*.hook.cjs` beside it the means to leave a report.
// A hook works from inside the runner's process, so it needs no flag on the command, and works behind `npm test`.
'use strict'
const { appendFileSync, readdirSync, writeFileSync } = require('node:fs')
const { join, resolve } = require('node:path')

const folder = process.env.RETAKE_REPORTS
const MOST_TEXT = 1 << 16

function entryPoint() {
  try {
    return require.resolve(resolve(process.argv[1]))
  } catch {
    return ''
  }
}

/** It starts empty, so that an exit before the report shows. */
function newReport(extension) {
  const file = join(folder, `${process.hrtime.bigint().toString().padStart(20, '0')}-${process.pid}.${extension}`)
  writeFileSync(file, '')
  return file
}

/** The tests, and any runner that they start, report to nobody. */
function claim() {
  delete process.env.RETAKE_REPORTS
}

function eventWriter(extension) {
  let file
  const wellFormed = (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)
  return event => appendFileSync((file ??= newReport(extension)), `${JSON.stringify(event, wellFormed)}\n`)
}

/** For a runner that prints its report, perhaps into a pipe that we do not see. */
function copyOutput(extension, streams) {
  const file = newReport(extension)
  for (const stream of streams) {
    const { write } = stream
    stream.write = function copying(chunk, ...rest) {
      appendFileSync(file, chunk)
      return write.call(this, chunk, ...rest)
    }
  }
  return file
}

/** Replaces the arguments that `dropped` matches, with their values, by `flags`. */
function amendArguments(dropped, flags) {
  const { argv } = process
  for (let at; (at = argv.findIndex(word => dropped.test(word))) >= 0;) {
    const hasValue =
      /^--output-?[fF]ile(\.json)?$/.test(argv[at]) || (/^(--bail|-b)$/.test(argv[at]) && /^\d+$/.test(argv[at + 1]))
    argv.splice(at, hasValue ? 2 : 1)
  }
  argv.splice(argv.includes('--') ? argv.indexOf('--') : argv.length, 0, ...flags)
}

/** Whole lines only, since half a secret would escape redaction. */
const bounded = text => (text.length > MOST_TEXT ? text.slice(0, text.lastIndexOf('\n', MOST_TEXT) + 1) : text)

function describe(error) {
  const stack = typeof error?.stack === 'string' ? error.stack : ''
  const message = String(error?.message ?? error)
  const lines = (stack.includes(message) ? stack : `${message}\n${stack}`).split('\n')
  return bounded(lines.filter(line => !/^\s+at .*(node:|node_modules[\\/]mocha)/.test(line)).join('\n'))
}

if (folder && require('node:worker_threads').isMainThread) {
  if (process.env.NODE_TEST_CONTEXT) {
    // One test file, which node:test runs in a process of its own.
    claim()
  } else if (!process.argv.some(word => /^--(version|help|clearCache|showConfig|listTests)$/.test(word))) {
    const entry = entryPoint()
    const selection = require('./selection.json')
    const isEntry = pattern => pattern.test(entry.replaceAll('\\', '/'))
    const tools = {
      entry,
      isEntry,
      selection,
      newReport,
      claim,
      eventWriter,
      copyOutput,
      amendArguments,
      bounded,
      describe,
    }
    for (const name of readdirSync(__dirname).filter(file => file.endsWith('.hook.cjs'))) require(`./${name}`)(tools)
  }
}
