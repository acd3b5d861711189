// Preloaded into every Node process of a proof. It has node:test, jest and vitest leave their results in a folder.
// Working from inside the runner's process, it needs no flag on the command, so it also works behind `npm test`.
'use strict'
const { appendFileSync, writeFileSync } = require('node:fs')
const { join, resolve } = require('node:path')

const folder = process.env.RETAKE_REPORTS
const MOST_TEXT = 1 << 16
const reportFile = extension =>
  join(folder, `${process.hrtime.bigint().toString().padStart(20, '0')}-${process.pid}.${extension}`)

function entryPoint() {
  try {
    return require.resolve(resolve(process.argv[1])).replaceAll('\\', '/')
  } catch {
    return ''
  }
}

/** Asks jest or vitest for its JSON report. The file starts empty, so an exit before the report shows. */
function requestJson(extension, flags) {
  const { argv } = process
  if (argv.some(arg => /^--(version|help|clearCache|showConfig|listTests)$/.test(arg))) return
  const file = reportFile(extension)
  writeFileSync(file, '')
  for (let at; (at = argv.findIndex(arg => /^--watch(All)?$/.test(arg))) >= 0;) argv.splice(at, 1)
  for (let at; (at = argv.findIndex(arg => /^--output-?[fF]ile(\.json)?(=|$)/.test(arg))) >= 0;) {
    argv.splice(at, argv[at].includes('=') ? 1 : 2)
  }
  argv.splice(argv.includes('--') ? argv.indexOf('--') : argv.length, 0, ...flags(file))
  // The tests, and any runner that they start, report to nobody.
  delete process.env.RETAKE_REPORTS
}

/** Whole lines only, since half a secret would escape redaction. */
const bounded = text => (text.length > MOST_TEXT ? text.slice(0, text.lastIndexOf('\n', MOST_TEXT) + 1) : text)

function describe(error) {
  const cause = error?.cause ?? error
  const stack = typeof cause?.stack === 'string' ? cause.stack : ''
  const message = String(cause?.message ?? cause)
  const text = stack.includes(message) ? stack : `${message}\n${stack}`
  return bounded(
    text
      .split('\n')
      .filter(line => !/^\s+at .*node:/.test(line))
      .join('\n'),
  )
}

/** Listens to the events of node:test's own stream, whichever reporters the command chose. */
function recordNodeTests() {
  const { Readable } = require('node:stream')
  const inherited = Object.getPrototypeOf(Readable.prototype)
  const stderr = new Map()
  const titles = []
  let file

  const write = record => appendFileSync((file ??= reportFile('node')), `${JSON.stringify(record)}\n`)
  if (process.execArgv.includes('--test')) write({})

  function record(type, data) {
    const path =
      data.file && resolve(data.file.startsWith('file:') ? require('node:url').fileURLToPath(data.file) : data.file)
    if (type === 'test:stderr') {
      const kept = stderr.get(path) ?? ''
      if (kept.length < MOST_TEXT) stderr.set(path, kept + data.message)
    }
    if (type === 'test:start') titles[data.nesting] = data.name
    if (type !== 'test:pass' && type !== 'test:fail') return

    const { error, type: kind } = data.details ?? {}
    const failure = error?.failureType
    // An empty file, an early exit and an import error each appear as one test named after the file.
    const isFile = data.nesting === 0 && (!path || resolve(data.name) === path) && /\.[cm]?[jt]sx?$/.test(data.name)
    const isGroup = isFile || kind === 'suite'
    if (failure === 'subtestsFailed' || (isGroup && type === 'test:pass')) return
    let status = type === 'test:pass' ? 'passed' : 'failed'
    if (isGroup || failure === 'hookFailed' || failure === 'cancelledByParent') status = 'error'
    if ([data.skip, data.todo, data.expectFailure].some(mark => mark !== undefined && mark !== false))
      status = 'skipped'
    write({
      file: path ?? (isFile ? resolve(data.name) : undefined),
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name].map(title => String(title).toWellFormed()),
      status,
      message: error ? ((isFile && bounded(stderr.get(path) ?? '')) || describe(error)).toWellFormed() : '',
    })
  }

  Readable.prototype.emit = function emit(...args) {
    if (typeof args[0] === 'string' && args[0].startsWith('test:') && this.constructor.name === 'TestsStream')
      record(...args)
    return Reflect.apply(inherited.emit, this, args)
  }
}

if (folder && require('node:worker_threads').isMainThread) {
  const entry = entryPoint()
  if (process.env.NODE_TEST_CONTEXT) delete process.env.RETAKE_REPORTS
  else if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(entry))
    requestJson('jest', file => ['--watchAll=false', '--json', `--outputFile=${file}`])
  else if (entry.endsWith('/vitest/vitest.mjs'))
    requestJson('vitest', file => ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`])
  else recordNodeTests()
}
